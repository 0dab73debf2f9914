/* Judges a table's columns by all of their cells, and puts the data set together. */
#include "io/csv/records.h"

#include "base/files/names.h"
#include "base/number.h"
#include "dataset/columns.h"
#include "dataset/labels.h"
#include "io/csv/headings.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static int by_column(const void *a, const void *b) {
    const lp_odd_cell *x = a, *y = b;
    if (x->column != y->column)
        return x->column < y->column ? -1 : 1;
    return (x->row > y->row) - (x->row < y->row);
}

lp_number_text lp_records_spell(double value, lp_style style, char mark) {
    if (isnan(value))
        return (lp_number_text){""};
    if (style == LP_TRUTH && (value == 0 || value == 1))
        return value ? (lp_number_text){"true"} : (lp_number_text){"false"};
    lp_number_text number = lp_write_number(value, DBL_DIG);
    double read;
    if (!lp_parse_number(number.text, &read) || read != value)
        number = lp_write_number(value, DBL_DECIMAL_DIG);
    if (mark && strchr(number.text, '.'))
        *strchr(number.text, '.') = mark;
    return number;
}

/* A parsed column that turned out to hold more than numbers gets its cells back. */
static lp_status restore_cells(lp_context *ctx, lp_records *r) {
    lp_odd_cell *odd = r->odd_cells.data;
    const size_t count = r->odd_cells.size / sizeof *odd;
    if (count)
        qsort(odd, count, sizeof *odd, by_column);
    for (size_t i = 0; i < count;) {
        const size_t j = odd[i].column;
        const lp_column *column = &r->layout.columns[j];
        for (size_t row = 0; row < r->rows; row++) {
            const bool is_odd = i < count && odd[i].column == j && odd[i].row == row;
            const lp_number_text number =
                lp_records_spell(lp_values_at(&r->numbers, row, column->place), column->style,
                                 r->layout.notation.mark);
            LP_TRY(lp_dictionary_add(ctx, &r->data->arena, r->scratch, &r->cells[j],
                                     is_odd ? odd[i++].text : number.text));
        }
        r->layout.plans[j].handling = LP_KEPT;
    }
    return LP_OK;
}

/* Completes a message that is about a row. */
static lp_status blame(lp_context *ctx, const lp_records *r, size_t row) {
    if (!r->lines.size)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: row %zu: %s", r->data->source, row, ctx->message);
    return LP_FAIL(ctx, LP_BAD_INPUT, "%s: line %zu: %s", r->data->source, lp_records_line(r, row),
                   ctx->message);
}

static lp_status refuse_summary(lp_context *ctx, const lp_records *r) {
    const lp_dictionary *cells = &r->cells[0];
    const lp_role role = r->layout.columns[0].role;
    const size_t count = cells->spellings.count;
    if (!count || role == LP_LABEL)
        return LP_OK;
    /* Among levels, only a last row that has one of its own is a summary. */
    if (role != LP_ID && lp_dictionary_find_row(cells, count - 1) + 1 < r->rows)
        return LP_OK;
    for (size_t i = role == LP_ID ? 0 : count - 1; i < count; i++) {
        const char *cell = cells->spellings.at[i];
        if (strchr("TtGgSs", *cell) && lp_name_fits(cell, "Total|Totals|Grand Total|Subtotal")) {
            lp_explain(ctx, "'%s' is a summary of the rows, not one of them; delete it", cell);
            return blame(ctx, r, lp_dictionary_find_row(cells, i));
        }
    }
    return LP_OK;
}

/* Whole numbers are an id if they count the rows in any order, if they are called a code and mostly
 * differ, or if they all differ, have one length, and have nothing to do with the other columns. */
static bool numbers_are_id(const lp_records *r, size_t j) {
    enum { FEWEST_DIGITS = 5 };
    const lp_texts *spellings = &r->cells[j].spellings;
    double low = INFINITY, high = 0, number;
    size_t digits = strlen(spellings->at[0]);
    for (size_t i = 0; i < spellings->count; i++) {
        if (!lp_cell_is_whole(spellings->at[i]) || !lp_parse_number(spellings->at[i], &number))
            return false;
        low = fmin(low, number);
        high = fmax(high, number);
        digits = strlen(spellings->at[i]) == digits ? digits : 0;
    }
    if (lp_names_things(r->layout.columns[j].name) && 10 * spellings->count >= 9 * r->rows)
        return true;
    const lp_plan *plan = &r->layout.plans[j];
    return j == 0 && spellings->count == r->rows &&
           (plan->counts || high - low < 1.5 * (double)r->rows ||
            (digits >= FEWEST_DIGITS && !plan->related));
}

static lp_status judge_column(lp_context *ctx, lp_records *r, size_t j) {
    lp_column *column = &r->layout.columns[j];
    const lp_plan *plan = &r->layout.plans[j];
    if (plan->maybe_id) {
        column->plain = !plan->counts;
        column->role = numbers_are_id(r, j) ? LP_ID : LP_FEATURE;
    }
    if (column->role != LP_FEATURE)
        return LP_OK;
    const lp_status status = lp_kind_judge(ctx, &r->data->arena, r->scratch, &r->layout.notation,
                                           &r->cells[j], plan->given, column, &r->verdicts[j]);
    if (status != LP_BAD_INPUT)
        return status;
    const lp_column_text name = lp_column_operand(&r->layout, j);
    lp_explain(ctx, "%s %s", lp_column_title(&r->layout, j).text, ctx->message);
    if (!plan->given.kind)
        lp_explain(ctx, "%s; correct it, or say `ignore=%s` or `categories=%s`", ctx->message,
                   name.text, name.text);
    return blame(ctx, r, lp_dictionary_find_row(&r->cells[j], r->verdicts[j].spelling));
}

/* Labels that all differ are no classes, unless an option has named them. */
static bool labels_are_id(const lp_records *r, size_t j) {
    const lp_dictionary *cells = &r->cells[j];
    return !r->request->labels_only && !r->layout.plans[j].given.role &&
           r->rows >= LP_TELLING_ROWS && cells->spellings.count == r->rows;
}

static lp_status take_labels(lp_context *ctx, const lp_records *r, size_t j) {
    lp_data *data = r->data;
    const char *name = r->layout.columns[j].name;
    LP_TRY(lp_copy_text(ctx, &data->arena, *name ? name : lp_column_operand(&r->layout, j).text,
                        &data->label_column));
    if (r->request->options->no_labels && !r->request->labels_only)
        return LP_OK;
    size_t row;
    const lp_status status =
        lp_labels_from_cells(ctx, r->request->options, &r->cells[j], data, &row);
    return status == LP_BAD_INPUT ? blame(ctx, r, row) : status;
}

static lp_status judge_columns(lp_context *ctx, lp_records *r) {
    LP_NEW(ctx, r->scratch, r->verdicts, r->layout.width);
    LP_TRY(restore_cells(ctx, r));
    LP_TRY(refuse_summary(ctx, r));
    for (size_t j = 0; j < r->layout.width; j++) {
        lp_column *column = &r->layout.columns[j];
        column->distinct = r->cells[j].spellings.count;
        if (column->role == LP_LABEL && labels_are_id(r, j))
            column->role = LP_ID;
        if (column->role == LP_LABEL)
            LP_TRY(take_labels(ctx, r, j));
        else if (r->layout.plans[j].handling == LP_KEPT)
            LP_TRY(judge_column(ctx, r, j));
        else
            column->plain = column->role == LP_FEATURE;
    }
    return LP_OK;
}

/* Where the parsed columns are not the features, makes the values anew of both kinds. */
static lp_status merge_values(lp_context *ctx, lp_records *r, const size_t *features,
                              size_t count) {
    lp_values_builder merged = {.columns = count};
    double *values;
    LP_NEW(ctx, r->scratch, values, count);
    for (size_t row = 0; row < r->rows; row++) {
        for (size_t k = 0; k < count; k++) {
            const size_t j = features[k];
            values[k] = r->verdicts[j].values
                            ? r->verdicts[j].values[lp_dictionary_code(&r->cells[j], row)]
                            : lp_values_at(&r->numbers, row, r->layout.columns[j].place);
        }
        LP_TRY(lp_values_add(ctx, &r->data->arena, &merged, values));
    }
    r->numbers.buffer.size = 0;
    lp_buffer_trim(&r->numbers.buffer);
    r->numbers = merged;
    return LP_OK;
}

static lp_status take_values(lp_context *ctx, lp_records *r) {
    lp_data *data = r->data;
    lp_column *columns = r->layout.columns;
    size_t *features, count = 0, parsed = 0;
    LP_NEW(ctx, r->scratch, features, r->layout.width);
    for (size_t j = 0; j < r->layout.width; j++)
        if (columns[j].role == LP_FEATURE) {
            features[count++] = j;
            parsed += r->layout.plans[j].handling == LP_PARSED;
        }
    const lp_read_options *options = r->request->options;
    const bool needs_none =
        options->embeddings || options->edges || (r->request->like && !r->request->like->columns);
    if (!count && (needs_none || lp_count_texts(columns, r->layout.width)))
        return lp_data_set_no_values(ctx, data, r->rows);
    if (!count)
        return LP_FAIL(ctx, LP_BAD_INPUT,
                       "%s: line %zu: has no column of numbers, categories or text; a file of "
                       "labels goes after `labels`",
                       data->source, r->layout.first_line);
    if (parsed != count || parsed != r->numbers.columns)
        LP_TRY(merge_values(ctx, r, features, count));
    LP_TRY(lp_values_finish(ctx, data, &r->numbers));
    for (size_t k = 0; k < count; k++) {
        lp_column *column = &columns[features[k]];
        double number; /* pandas' 0, 1, 2 are no names. */
        column->place = k;
        data->named |=
            r->layout.names && (!lp_parse_digits(column->name, &number) || number != (double)k);
    }
    for (size_t row = 0; data->has_gaps && row < r->rows; row++)
        for (size_t k = 0; k < count; k++)
            columns[features[k]].gaps +=
                !r->verdicts[features[k]].values && isnan(lp_value(&data->values, row, k));
    return LP_OK;
}

/* Hands the columns to the data, but for those that only trailing separators have made. */
static lp_status take_columns(lp_context *ctx, const lp_records *r) {
    lp_data *data = r->data;
    LP_NEW(ctx, &data->arena, data->columns, r->layout.width);
    if (!r->request->labels_only)
        LP_NEW(ctx, &data->arena, data->features, data->values.columns);
    lp_texts names = {0};
    for (size_t j = 0; j < r->layout.width; j++) {
        const lp_dictionary *cells = &r->cells[j];
        const lp_plan *plan = &r->layout.plans[j];
        lp_column column = r->layout.columns[j];
        if (plan->handling == LP_SKIPPED ||
            (plan->blank && column.role != LP_FEATURE && column.role != LP_LABEL &&
             column.distinct == 1 && !*cells->spellings.at[0]))
            continue;
        LP_TRY(lp_texts_add(ctx, &data->arena, &names, column.name));
        column.name = names.at[names.count - 1];
        if (plan->handling == LP_KEPT && column.role != LP_LABEL)
            LP_TRY(lp_dictionary_cells(ctx, &data->arena, cells, &column.cells));
        if (column.role == LP_FEATURE)
            data->features[column.place] = &data->columns[data->column_count];
        data->columns[data->column_count++] = column;
    }
    return LP_OK;
}

lp_status lp_records_finish(lp_context *ctx, lp_records *records) {
    records->data->values.rows = records->rows;
    LP_TRY(judge_columns(ctx, records));
    if (!records->request->labels_only)
        LP_TRY(take_values(ctx, records));
    return take_columns(ctx, records);
}
