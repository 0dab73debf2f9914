/* CSV tables: which line is the header, which column the label, and the numbers in the rest. */
#include "data/formats.h"

#include "base/number.h"
#include "data/csv.h"
#include "data/values.h"

#include <math.h>

#define NO_COLUMN SIZE_MAX

typedef struct table {
    const lp_read_options *options;
    lp_data *data;
    lp_values_builder *values; /* NULL to read the labels alone. */
    lp_buffer labels;
    double *row;
    size_t rows, width, label_column;
} table;

static bool names_labels(const char *cell) {
    static const char *const names[] = {"label", "labels", "class", "target"};
    for (size_t i = 0; i < LP_COUNT(names); i++)
        if (lp_csv_is_named(cell, names[i]))
            return true;
    return false;
}

static lp_status find_label_column(lp_context *ctx, table *t, const lp_record *first, bool *named) {
    const char *wanted = t->options->label_column;
    t->label_column = NO_COLUMN;
    double number = 0;
    const bool numbered = wanted && lp_parse_number(wanted, &number);
    for (size_t j = 0; !numbered && j < first->count; j++) {
        if (wanted ? !lp_csv_is_named(first->cells[j], wanted) : !names_labels(first->cells[j]))
            continue;
        if (t->label_column != NO_COLUMN)
            return LP_FAIL(ctx, LP_BAD_INPUT,
                           "both '%s' and '%s' look like labels; choose with --label-column",
                           first->cells[t->label_column], first->cells[j]);
        t->label_column = j;
    }
    *named = t->label_column != NO_COLUMN;
    if (numbered && number >= 0 && number < (double)first->count && number == floor(number))
        t->label_column = (size_t)number;
    if (wanted && t->label_column == NO_COLUMN)
        return LP_FAIL(ctx, LP_BAD_INPUT, "none of its %zu columns is --label-column %s",
                       first->count, wanted);
    if (!t->values && first->count == 1)
        t->label_column = 0;
    if (!t->values && t->label_column == NO_COLUMN)
        return LP_FAIL(ctx, LP_BAD_INPUT,
                       "no column is called label; name one with --label-column");
    return LP_OK;
}

/* Lays the table out by its first record, which is a header if it has words where numbers go. */
static lp_status lay_out(lp_context *ctx, table *t, const lp_record *first, bool *is_header) {
    t->width = first->count;
    LP_NEW(ctx, &t->data->arena, t->row, t->width);
    LP_TRY(find_label_column(ctx, t, first, is_header));
    for (size_t j = 0; j < t->width; j++)
        *is_header |= j != t->label_column && !lp_parse_number(first->cells[j], t->row);
    for (size_t j = 0; *is_header && j < t->width; j++)
        if (j != t->label_column)
            LP_TRY(lp_texts_add(ctx, &t->data->arena, &t->data->column_names, first->cells[j]));
    return LP_OK;
}

static lp_status take_values(lp_context *ctx, table *t, const lp_record *record) {
    size_t columns = 0;
    for (size_t j = 0; j < t->width; j++)
        if (j != t->label_column && !lp_parse_number(record->cells[j], &t->row[columns++]))
            return LP_FAIL(ctx, LP_BAD_INPUT,
                           "column %zu holds '%.40s', not a number; if it is the label, say "
                           "--label-column %zu",
                           j, record->cells[j], j);
    return lp_values_add(ctx, t->data, t->values, t->row, columns);
}

static lp_status take_record(lp_context *ctx, void *user, const lp_record *record) {
    table *t = user;
    if (!t->width) {
        bool is_header;
        LP_TRY(lay_out(ctx, t, record, &is_header));
        if (is_header)
            return LP_OK;
    }
    if (record->count != t->width)
        return LP_FAIL(ctx, LP_BAD_INPUT, "has %zu cells where the first line has %zu",
                       record->count, t->width);
    t->rows++;
    if (t->label_column != NO_COLUMN && !t->options->no_labels) {
        int32_t label;
        LP_TRY(lp_classes_add(ctx, &t->data->arena, &t->data->classes,
                              lp_csv_unguard(record->cells[t->label_column]), &label));
        LP_TRY(lp_buffer_append(ctx, &t->data->arena, &t->labels, &label, sizeof label));
        t->data->labels = t->labels.data;
    }
    return t->values ? take_values(ctx, t, record) : LP_OK;
}

lp_status lp_read_table(lp_context *ctx, lp_input *input, const lp_read_options *options,
                        lp_data *data) {
    LP_VALUES_BUILDER(values);
    table t = {.options = options, .data = data, .values = &values};
    LP_TRY(lp_csv_read(ctx, input, take_record, &t));
    return lp_values_finish(ctx, data, &values);
}

lp_status lp_read_table_labels(lp_context *ctx, lp_input *input, const lp_read_options *options,
                               lp_data *data) {
    table t = {.options = options, .data = data};
    LP_TRY(lp_csv_read(ctx, input, take_record, &t));
    data->values.rows = t.rows;
    return LP_OK;
}
