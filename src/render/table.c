#include "render/table.h"

#include "render/markup.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

lp_status lp_table_add(lp_context *ctx, lp_table *table, const char *format, ...) {
    char cell[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cell, sizeof cell, format, arguments);
    va_end(arguments);
    return lp_texts_add(ctx, table->arena, &table->cells, cell);
}

lp_status lp_table_add_all(lp_context *ctx, lp_table *table, const char *const *texts) {
    for (; *texts; texts++)
        LP_TRY(lp_texts_add(ctx, table->arena, &table->cells, *texts));
    return LP_OK;
}

lp_status lp_table_add_percent(lp_context *ctx, lp_table *table, double fraction) {
    return isnan(fraction) ? lp_table_add(ctx, table, "-")
                           : lp_table_add(ctx, table, "%.2f%%", 100 * fraction);
}

static const char *cell_at(const lp_table *table, size_t row, size_t column) {
    return table->cells.at[row * table->columns + column];
}

static size_t count_rows(const lp_table *table) {
    return table->columns ? table->cells.count / table->columns : 0;
}

static void write_html(FILE *stream, const lp_table *table) {
    fputs("<div class='wide'><table>\n<thead>", stream);
    for (size_t row = 0; row < count_rows(table); row++) {
        fputs("<tr>", stream);
        for (size_t column = 0; column < table->columns; column++) {
            fprintf(stream, "<%s%s>", row ? "td" : "th",
                    column < table->text_columns ? " class='text'" : "");
            lp_escape(stream, cell_at(table, row, column));
        }
        fputs(row ? "\n" : "\n<tbody>\n", stream);
    }
    fputs("</table></div>\n", stream);
}

static int column_width(const lp_table *table, size_t column) {
    size_t width = 0;
    for (size_t row = 0; row < count_rows(table); row++)
        width = lp_max(width, strlen(cell_at(table, row, column)));
    return (int)width;
}

static void write_text(FILE *stream, const lp_table *table) {
    int widths[32] = {0};
    for (size_t column = 0; column < lp_min(table->columns, LP_COUNT(widths)); column++)
        widths[column] = column_width(table, column) * (column < table->text_columns ? -1 : 1);
    for (size_t row = 0; row < count_rows(table); row++)
        for (size_t column = 0; column < table->columns; column++)
            fprintf(stream, "%*s%s", column < LP_COUNT(widths) ? widths[column] : 0,
                    cell_at(table, row, column), column + 1 < table->columns ? "  " : "\n");
}

static void write_markdown(FILE *stream, const lp_table *table) {
    for (size_t row = 0; row < count_rows(table); row++) {
        for (size_t column = 0; column < table->columns; column++) {
            fputs("| ", stream);
            for (const char *at = cell_at(table, row, column); *at; at++)
                fprintf(stream, strchr("\\`*_[]<>|&", *at) ? "\\%c" : "%c", *at);
            fputc(' ', stream);
        }
        fputs("|\n", stream);
        for (size_t column = 0; row == 0 && column < table->columns; column++)
            fputs(column < table->text_columns ? "|---" : "|--:", stream);
        fputs(row ? "" : "|\n", stream);
    }
}

static void write_latex(FILE *stream, const lp_table *table) {
    fputs("\\begin{tabular}{", stream);
    for (size_t column = 0; column < table->columns; column++)
        fputc(column < table->text_columns ? 'l' : 'r', stream);
    fputs("}\n\\toprule\n", stream);
    for (size_t row = 0; row < count_rows(table); row++) {
        for (size_t column = 0; column < table->columns; column++) {
            for (const char *at = cell_at(table, row, column); *at; at++)
                if (strchr("\\^~", *at))
                    fprintf(stream, "\\symbol{%d}", *at);
                else
                    fprintf(stream, strchr("#$%&_{}", *at) ? "\\%c" : "%c", *at);
            fputs(column + 1 < table->columns ? " & " : " \\\\\n", stream);
        }
        fputs(row ? "" : "\\midrule\n", stream);
    }
    fputs("\\bottomrule\n\\end{tabular}\n", stream);
}

void lp_table_write(FILE *stream, const lp_table *table, lp_table_form form) {
    static void (*const writers[])(FILE *,
                                   const lp_table *) = {[LP_TABLE_HTML] = write_html,
                                                        [LP_TABLE_TEXT] = write_text,
                                                        [LP_TABLE_MARKDOWN] = write_markdown,
                                                        [LP_TABLE_LATEX] = write_latex};
    writers[form](stream, table);
}
