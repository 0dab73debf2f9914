/* CSV tables: the records, put where the layout says. */
#include "data/layout.h"

#include "base/number.h"
#include "data/values.h"

#include <string.h>

typedef struct table {
    const lp_request *request;
    lp_layout layout;
    lp_data *data;
    lp_arena *scratch;
    size_t *features, *others; /* Column numbers. */
    size_t other_count;
    size_t least; /* Cells that a record must have. */
    size_t rows;
    double *row, last_count;
    lp_values_builder values;
    lp_buffer labels, lines;
} table;

static bool is_set_aside(lp_role role) {
    return role == LP_ID || role == LP_TEXT || role == LP_IGNORED;
}

/* pandas' 0, 1, 2 are no names. */
static bool has_real_names(const table *t) {
    double number;
    for (size_t k = 0; t->layout.names && k < t->values.columns; k++)
        if (!lp_parse_digits(t->layout.names[t->features[k]], &number) || number != (double)k)
            return true;
    return false;
}

static lp_status describe_column(lp_context *ctx, const table *t, size_t j, bool named) {
    lp_data *data = t->data;
    const lp_role role = t->layout.roles[j];
    const char *name = t->layout.names ? t->layout.names[j] : "";
    if (role == LP_FEATURE && named)
        return lp_texts_add(ctx, &data->arena, &data->column_names, name);
    if (role == LP_LABEL)
        return lp_copy_text(ctx, &data->arena, *name ? name : lp_column_operand(&t->layout, j).text,
                            &data->label_column);
    if (!is_set_aside(role))
        return LP_OK;
    data->aside.roles[data->aside.names.count] = role;
    return lp_texts_add(ctx, &data->arena, &data->aside.names, name);
}

static lp_status take_layout(lp_context *ctx, table *t) {
    const size_t width = t->layout.width;
    LP_NEW(ctx, t->scratch, t->row, width);
    LP_NEW(ctx, t->scratch, t->features, width);
    LP_NEW(ctx, t->scratch, t->others, width);
    LP_NEW(ctx, &t->data->arena, t->data->aside.roles, width);
    for (size_t j = 0; j < width; j++) {
        if (t->layout.roles[j] == LP_FEATURE)
            t->features[t->values.columns++] = j;
        else if (t->layout.roles[j] != LP_UNREAD)
            t->others[t->other_count++] = j;
        if (t->layout.roles[j] != LP_BLANK)
            t->least = j + 1;
    }
    const bool named = has_real_names(t);
    for (size_t j = 0; j < width; j++)
        LP_TRY(describe_column(ctx, t, j, named));
    return LP_OK;
}

static lp_status check_width(lp_context *ctx, const table *t, const lp_record *record) {
    bool fits = record->count >= t->least;
    for (size_t j = t->layout.width; j < record->count; j++)
        fits &= !*record->cells[j];
    if (fits)
        return LP_OK;
    return LP_FAIL(ctx, LP_BAD_INPUT, "has %zu cells where line %zu has %zu", record->count,
                   t->layout.names ? t->layout.header_line : t->layout.first_line, t->layout.width);
}

/* Completes a message that says what is wrong with a cell. */
static lp_status blame(lp_context *ctx, const table *t, size_t column) {
    if (t->request->like || t->request->labels_only || strstr(ctx->message, "; say --"))
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s %s", lp_column_title(&t->layout, column).text,
                       ctx->message);
    return LP_FAIL(ctx, LP_BAD_INPUT, "%s %s; correct it, or leave the column out with --ignore %s",
                   lp_column_title(&t->layout, column).text, ctx->message,
                   lp_column_operand(&t->layout, column).text);
}

static lp_status take_features(lp_context *ctx, table *t, const char *const *cells) {
    for (size_t k = 0; k < t->values.columns; k++) {
        const char *cell = cells[t->features[k]];
        if (!lp_parse_digits(cell, &t->row[k]) &&
            lp_cell_read(ctx, &t->layout.notation, cell, &t->row[k]) != LP_OK)
            return blame(ctx, t, t->features[k]);
    }
    return lp_values_add(ctx, t->data, &t->values, t->row);
}

/* What the first rows suggested must hold for all of them. */
static lp_status check_count(lp_context *ctx, table *t, const char *cell) {
    double count;
    if (!lp_parse_digits(cell, &count) || (t->rows && count <= t->last_count))
        return LP_FAIL(ctx, LP_BAD_INPUT,
                       "%s counted the rows like an id, but now holds '%.40s'; say --ignore 0 if "
                       "it is one, or else --keep 0",
                       lp_column_title(&t->layout, 0).text, cell);
    t->last_count = count;
    return LP_OK;
}

static lp_status take_other(lp_context *ctx, table *t, size_t column, const char *cell) {
    lp_data *data = t->data;
    const lp_role role = t->layout.roles[column];
    if (is_set_aside(role))
        return lp_texts_add(ctx, &data->arena, &data->aside.cells, lp_csv_unguard(cell));
    if (role == LP_BLANK && lp_cell_classify(cell) != LP_CELL_MISSING) {
        lp_explain(ctx, "holds '%.40s', but is empty in the lines above", cell);
        return blame(ctx, t, column);
    }
    if (role != LP_LABEL || t->request->options->no_labels)
        return LP_OK;
    int32_t label;
    LP_TRY(lp_classes_add(ctx, &data->arena, &data->classes, lp_csv_unguard(cell), &label));
    return lp_buffer_append(ctx, &data->arena, &t->labels, &label, sizeof label);
}

static lp_status take_record(lp_context *ctx, void *user, const lp_record *record) {
    table *t = user;
    if (record->line < t->layout.first_line)
        return LP_OK;
    if (t->rows == LP_MOST_ROWS)
        return LP_FAIL(ctx, LP_BAD_INPUT, "past the limit of %d rows", LP_MOST_ROWS);
    LP_TRY(check_width(ctx, t, record));
    if (t->layout.counted && !t->request->labels_only)
        LP_TRY(check_count(ctx, t, record->cells[0]));
    for (size_t k = 0; k < t->other_count; k++)
        LP_TRY(take_other(ctx, t, t->others[k], lp_record_cell(record, t->others[k])));
    t->rows++;
    if (t->request->labels_only)
        return lp_buffer_append(ctx, t->scratch, &t->lines, &record->line, sizeof record->line);
    return take_features(ctx, t, record->cells);
}

/* In a file of one label a line, only the number of rows that they are for can tell whether blank
 * lines stand for unlabelled rows, and whether a first line that never recurs is a header. */
static lp_status fit_list(lp_context *ctx, const table *t, size_t file_lines) {
    lp_data *data = t->data;
    const size_t wanted = t->request->rows, *lines = t->lines.data;
    if (!data->labels || t->layout.width > 1 || !wanted || t->rows == wanted)
        return LP_OK;
    if (file_lines - t->layout.header_line == wanted && t->rows < wanted) {
        const int32_t *listed = LP_TAKE(data->labels);
        data->values.rows = wanted;
        LP_TRY(lp_data_make_labels(ctx, data));
        for (size_t i = 0; i < t->rows; i++)
            data->labels[lines[i] - t->layout.header_line - 1] = listed[i];
    }
    bool header = t->rows == wanted + 1 && !t->layout.names;
    for (size_t i = 1; header && i < t->rows; i++)
        header = data->labels[i] != data->labels[0];
    if (header) {
        lp_note(ctx, "%s: line %zu is taken as the header", data->source, lines[0]);
        data->labels++;
        data->values.rows--;
    }
    return LP_OK;
}

lp_status lp_read_table(lp_context *ctx, lp_input *input, const lp_request *request,
                        lp_data *data) {
    LP_SCRATCH(scratch);
    table t = {request, .data = data, .scratch = &scratch};
    lp_sample sample;
    LP_TRY(lp_csv_sample(ctx, &scratch, input, &sample));
    LP_TRY(lp_layout_header(ctx, &scratch, request, &sample, &t.layout));
    LP_TRY(lp_layout_columns(ctx, &scratch, request, &sample, &t.layout));
    LP_TRY(take_layout(ctx, &t));
    if (!request->labels_only)
        LP_TRY(lp_values_check_size(ctx, input->name, 1, (double)t.values.columns));
    LP_TRY(lp_csv_read(ctx, input, take_record, &t));
    data->format = sample.separator == '\t' ? "TSV" : "CSV";
    data->labels = t.labels.data;
    data->values.rows = t.rows;
    return request->labels_only ? fit_list(ctx, &t, input->lines)
                                : lp_values_finish(ctx, data, &t.values);
}
