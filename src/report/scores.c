#include "report/scores.h"

#include "render/markup.h"

#include <math.h>

enum { MOST_MISTAKES = 20, LONGEST_NAME = 28, LONGEST_UPRIGHT = 4, MOST_MIX_UPS = 12 };
/* Classes in a matrix: whose counts fit on a phone, whose counts fit at all, and at most. */
enum { MOST_ON_A_PHONE = 10, MOST_WITH_COUNTS = 20, MOST_SHOWN = 64 };

size_t lp_rank_top(const float *scores, size_t count, size_t most, size_t *top) {
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        if (isnan(scores[i]) || (found == most && scores[i] <= scores[top[most - 1]]))
            continue;
        size_t at = found < most ? found++ : most - 1;
        for (; at && scores[i] > scores[top[at - 1]]; at--)
            top[at] = top[at - 1];
        top[at] = i;
    }
    return found;
}

/* Mistakes are shaded more steeply than hits, since a few of them matter. */
static void write_cell(FILE *stream, size_t count, size_t actual, bool right) {
    if (!count) {
        fputs("<td>", stream);
        return;
    }
    const double share = (double)count / (double)actual;
    fprintf(stream, "<td style='background:rgba(%s,%.2f)'>%zu", right ? "63,144,218" : "231,99,0",
            right ? 0.1 + 0.6 * share : 0.08 + 0.8 * sqrt(share), count);
}

/* What a crowded matrix has no room to say. */
static lp_status write_mix_ups(lp_context *ctx, FILE *stream, const lp_texts *names,
                               const size_t *shown, size_t size, const size_t *cells) {
    LP_SCRATCH(scratch);
    float *counts;
    size_t top[MOST_MIX_UPS];
    LP_NEW_GRID(ctx, &scratch, counts, size, size);
    for (size_t at = 0; at < size * size; at++)
        counts[at] = cells[at] && at / size != at % size ? (float)cells[at] : NAN;
    const size_t count = lp_rank_top(counts, size * size, MOST_MIX_UPS, top);
    lp_table table = {.arena = &scratch, .columns = 3, .text_columns = 2};
    LP_TRY(lp_table_add_all(ctx, &table,
                            (const char *[]){"True class", "Often taken for", "Rows", NULL}));
    for (size_t i = 0; i < count; i++) {
        LP_TRY(lp_table_add(ctx, &table, "%s", names->at[shown[top[i] / size]]));
        LP_TRY(lp_table_add(ctx, &table, "%s", names->at[shown[top[i] % size]]));
        LP_TRY(lp_table_add(ctx, &table, "%zu", cells[top[i]]));
    }
    if (count)
        lp_table_write(stream, &table, LP_TABLE_HTML);
    return LP_OK;
}

static lp_status write_matrix(lp_context *ctx, FILE *stream, const lp_confusion *confusion) {
    const lp_texts *names = &confusion->truth.classes.names;
    const lp_class_counts *counts = confusion->counts;
    const size_t classes = names->count;
    LP_SCRATCH(scratch);
    float *errors;
    size_t *place, *cells, shown[MOST_SHOWN];
    LP_NEW(ctx, &scratch, errors, classes);
    LP_NEW(ctx, &scratch, place, classes); /* From 1; 0 if it is not shown. */
    for (size_t c = 0; classes > MOST_SHOWN && c < classes; c++)
        errors[c] = (float)(counts[c].actual + counts[c].predicted - 2 * counts[c].right);
    const size_t size = lp_rank_top(errors, classes, MOST_SHOWN, shown);
    LP_NEW_GRID(ctx, &scratch, cells, size, size);
    for (size_t i = 0; i < size; i++)
        place[shown[i]] = i + 1;
    for (size_t row = 0; row < confusion->data->values.rows; row++) {
        const int32_t truth = confusion->truth.of_row[row],
                      said = confusion->prediction.classes[row];
        if (truth != LP_NO_CLASS && place[truth] && place[said])
            cells[(place[truth] - 1) * size + place[said] - 1]++;
    }

    fprintf(stream,
            "<div class='wide'><table class='confusion%s%s'>\n<thead><tr><th>true \\ predicted",
            size > MOST_ON_A_PHONE ? " crowded" : "", size > MOST_WITH_COUNTS ? " dense" : "");
    for (size_t i = 0; i < size; i++) {
        const char *name = names->at[shown[i]];
        fputs(size > MOST_WITH_COUNTS || lp_characters(name) > LONGEST_UPRIGHT
                  ? "<th><div class='long'>"
                  : "<th><div>",
              stream);
        lp_escape_cut(stream, name, LONGEST_NAME);
        fputs("</div>", stream);
    }
    fputs("\n<tbody>\n", stream);
    for (size_t row = 0; row < size; row++) {
        fputs("<tr><th>", stream);
        lp_escape_cut(stream, names->at[shown[row]], LONGEST_NAME);
        for (size_t i = 0; i < size; i++)
            write_cell(stream, cells[row * size + i], counts[shown[row]].actual, i == row);
        fputc('\n', stream);
    }
    fputs("</table></div>\n", stream);
    return size > MOST_ON_A_PHONE ? write_mix_ups(ctx, stream, names, shown, size, cells) : LP_OK;
}

static lp_status write_classes(lp_context *ctx, FILE *stream, const lp_confusion *confusion) {
    const lp_texts *names = &confusion->truth.classes.names;
    LP_SCRATCH(scratch);
    lp_table table = {.arena = &scratch, .columns = 5, .text_columns = 1};
    LP_TRY(lp_table_add_all(ctx, &table,
                            (const char *[]){"Class", "Rows", "Precision", "Recall", "F1", NULL}));
    for (size_t c = 0; c < names->count; c++) {
        const lp_class_counts counts = confusion->counts[c];
        LP_TRY(lp_table_add(ctx, &table, "%s", names->at[c]));
        LP_TRY(lp_table_add(ctx, &table, "%zu", counts.actual));
        LP_TRY(lp_table_add_percent(ctx, &table, lp_precision(counts)));
        LP_TRY(lp_table_add_percent(ctx, &table, lp_recall(counts)));
        LP_TRY(lp_table_add_percent(ctx, &table, lp_f1(counts)));
    }
    lp_table_write(stream, &table, LP_TABLE_HTML);
    return LP_OK;
}

static lp_status write_mistakes(lp_context *ctx, FILE *stream, const lp_confusion *confusion) {
    const lp_texts *names = &confusion->truth.classes.names;
    const size_t rows = confusion->data->values.rows;
    const int32_t *truth = confusion->truth.of_row, *said = confusion->prediction.classes;
    LP_SCRATCH(scratch);
    float *boldness;
    LP_NEW(ctx, &scratch, boldness, rows);
    for (size_t row = 0; row < rows; row++)
        boldness[row] = truth[row] == LP_NO_CLASS || truth[row] == said[row]
                            ? NAN
                            : confusion->prediction.confidence[row];
    size_t top[MOST_MISTAKES];
    const size_t count = lp_rank_top(boldness, rows, MOST_MISTAKES, top);
    if (!count)
        return LP_OK;
    lp_painter painter;
    LP_TRY(lp_painter_new(ctx, &scratch, confusion->data, &painter));
    lp_page_heading(stream, "The most confident mistakes");
    lp_page_text(stream, "Each with its predicted label, its true one, and the confidence.");
    lp_page_grid_begin(stream);
    for (size_t i = 0; i < count; i++) {
        const char *remark;
        LP_TRY(lp_format(ctx, &scratch, &remark, "is %s\nrow %zu\n%.0f%%", names->at[truth[top[i]]],
                         top[i], 100 * (double)boldness[top[i]]));
        LP_TRY(lp_page_row(ctx, stream, &painter, top[i], names->at[said[top[i]]], remark, false));
    }
    lp_page_grid_end(stream);
    return LP_OK;
}

lp_status lp_page_scores(lp_context *ctx, FILE *stream, const lp_confusion *confusion) {
    const size_t classes = confusion->truth.classes.names.count;
    lp_page_heading(stream, "Confusion matrix, precision and recall");
    if (classes > MOST_SHOWN)
        lp_page_text(stream, "The matrix shows the %d of %zu classes with the most mistakes.",
                     MOST_SHOWN, classes);
    lp_page_grid_begin(stream);
    LP_TRY(write_matrix(ctx, stream, confusion));
    LP_TRY(write_classes(ctx, stream, confusion));
    lp_page_grid_end(stream);
    return write_mistakes(ctx, stream, confusion);
}
