/* A table goes out with its own columns, cells and separator. Other data gets a column a value. */
#include "io/writers.h"

#include "base/ascii.h"
#include "dataset/columns.h"
#include "dataset/gaps.h"
#include "io/csv/cells.h"
#include "io/csv/csv.h"

#include <string.h>

typedef struct writer {
    FILE *stream;
    const lp_data *data;
    char separator;
    bool in_line;      /* A cell has been written since the last line ended. */
    bool labels_apart; /* They have no column of the table's to go to. */
    bool judged;       /* They are followed by their confidence and source. */
} writer;

static void start_cell(writer *w) {
    if (w->in_line)
        putc_unlocked(w->separator, w->stream);
    w->in_line = true;
}

static void end_line(writer *w) {
    putc_unlocked('\n', w->stream);
    w->in_line = false;
}

static void print_text(writer *w, const char *text) {
    start_cell(w);
    lp_csv_write(w->stream, text ? text : "");
}

/* A spreadsheet runs none of these as a formula, though they may start with a minus. */
static bool is_harmless(const char *cell) {
    lp_amount amount;
    return lp_is_gap(cell, true) || (lp_cell_split(cell, &amount) &&
                                     (!*amount.unit || amount.is_money || *amount.unit == '%') &&
                                     !strpbrk(amount.unit, "=+-@|!(\""));
}

static void print_bare(writer *w, const char *text) {
    start_cell(w);
    for (; *text; text++)
        putc_unlocked(*text, w->stream);
}

static void print_cell(writer *w, const char *cell) {
    if (lp_parse_number(cell, &(double){0})) {
        print_bare(w, cell);
        return;
    }
    if (strpbrk(cell, "\t\r\n") || !is_harmless(cell)) {
        print_text(w, cell);
        return;
    }
    start_cell(w);
    const char *quote = strchr(cell, w->separator) ? "\"" : "";
    fprintf(w->stream, "%s%s%s", quote, cell, quote);
}

/* With the table's own decimal mark. */
static void print_number(writer *w, const char *number) {
    const char *point = w->data->decimal_mark == ',' ? strchr(number, '.') : NULL;
    if (!point) {
        print_bare(w, number);
        return;
    }
    const char *quote = w->separator == ',' ? "\"" : "";
    start_cell(w);
    fprintf(w->stream, "%s%.*s,%s%s", quote, (int)(point - number), number, point + 1, quote);
}

/* Bytes are many, and written many times as fast without printf. */
static void print_value(writer *w, size_t row, size_t place) {
    if (w->data->values.type != LP_BYTE) {
        print_number(w, lp_data_value_text(w->data, row, place).text);
        return;
    }
    const int byte = ((const uint8_t *)lp_row(&w->data->values, row))[place];
    start_cell(w);
    for (int power = byte >= 100 ? 100 : byte >= 10 ? 10 : 1; power; power /= 10)
        putc_unlocked('0' + byte / power % 10, w->stream);
}

static bool is_written(const writer *w, const lp_column *column) {
    if (column->role == LP_LABEL)
        return w->data->labels;
    /* Those of an earlier export are of other labels. */
    return !(w->judged && column->role == LP_IGNORED &&
             (lp_strcasecmp(column->name, "confidence") == 0 ||
              lp_strcasecmp(column->name, "source") == 0));
}

static bool has_column(const writer *w, const char *name) {
    for (size_t k = 0; k < w->data->column_count; k++)
        if (is_written(w, &w->data->columns[k]) &&
            lp_strcasecmp(w->data->columns[k].name, name) == 0)
            return true;
    return false;
}

static void print_place(writer *w, size_t place) {
    start_cell(w);
    fprintf(w->stream, "%s%zu", lp_data_is_images(w->data) ? "pixel" : "x", place);
}

static void print_header(writer *w) {
    const lp_data *data = w->data;
    const char *label = has_column(w, "label") ? "class" : "label";
    if (lp_data_is_pictures(data))
        print_text(w, "file");
    for (size_t j = 0; !data->column_count && j < data->values.columns; j++)
        print_place(w, j);
    for (const lp_column *c = data->columns; c < data->columns + data->column_count; c++)
        if (c->role == LP_FEATURE && !data->named)
            print_place(w, c->place);
        else if (is_written(w, c))
            print_text(w, c->role == LP_LABEL && !*c->name ? label : c->name);
    if (w->labels_apart)
        print_text(w, label);
    if (w->judged) {
        const bool taken = has_column(w, "confidence") || has_column(w, "source");
        print_text(w, taken ? "label_confidence" : "confidence");
        print_text(w, taken ? "label_source" : "source");
    }
    end_line(w);
}

static void print_row(writer *w, size_t row) {
    const lp_data *data = w->data;
    lp_number_text room;
    if (lp_data_is_pictures(data))
        print_text(w, data->row_names.at[row]);
    for (size_t j = 0; !data->column_count && j < data->values.columns; j++)
        print_value(w, row, j);
    for (const lp_column *c = data->columns; c < data->columns + data->column_count; c++)
        if (c->role == LP_FEATURE && !c->cells)
            print_value(w, row, c->place);
        else if (c->role == LP_LABEL && data->labels)
            print_text(w, lp_data_label(data, row));
        else if (is_written(w, c))
            print_cell(w, lp_data_cell(data, row, c, &room));
    if (w->labels_apart)
        print_text(w, lp_data_label(data, row));
    if (w->judged) {
        const char *confidence = data->confidences ? data->confidences[row] : NULL;
        if (confidence && lp_parse_number(confidence, &(double){0}))
            print_number(w, confidence);
        else
            print_cell(w, confidence ? confidence : "");
        print_text(w, data->label_sources ? data->label_sources[row] : NULL);
    }
    end_line(w);
}

lp_status lp_export_csv(lp_context *ctx, FILE *stream, const lp_data *part) {
    enum { ROWS_PER_REPORT = 256 };
    const size_t rows = part->values.rows;
    writer w = {.stream = stream,
                .data = part,
                .separator = part->separator == ';' ? ';' : ',',
                .labels_apart = part->labels,
                .judged = part->labels && (part->confidences || part->label_sources)};
    for (size_t k = 0; k < part->column_count; k++)
        w.labels_apart &= part->columns[k].role != LP_LABEL;
    print_header(&w);
    for (size_t row = 0; row < rows && !ferror(stream); row++) {
        if (row % ROWS_PER_REPORT == 0)
            LP_TRY(lp_progress(ctx, "writing", (double)row / (double)rows));
        print_row(&w, row);
    }
    return LP_OK;
}
