#include "dataset/columns.h"

#include "base/files/names.h"

#include <float.h>
#include <math.h>

bool lp_data_has_categories(const lp_data *data) {
    for (size_t j = 0; data->features && j < data->values.columns; j++)
        if (data->features[j]->kind == LP_CATEGORY)
            return true;
    return false;
}

bool lp_data_is_plain(const lp_data *data) {
    return !data->has_gaps && !lp_data_has_categories(data);
}

size_t lp_count_texts(const lp_column *columns, size_t count) {
    size_t texts = 0;
    for (size_t k = 0; k < count; k++)
        texts += lp_column_is_text(&columns[k]);
    return texts;
}

lp_status lp_column_names(lp_context *ctx, lp_arena *arena, lp_column *const *columns, size_t count,
                          lp_texts *names) {
    *names = (lp_texts){.count = count};
    LP_NEW(ctx, arena, names->at, count);
    for (size_t j = 0; j < count; j++)
        names->at[j] = columns[j]->name;
    return LP_OK;
}

lp_number_text lp_data_value_text(const lp_data *data, size_t row, size_t place) {
    const float stored = lp_value(&data->values, row, place);
    lp_number_text number = {""};
    if (isnan(stored))
        return number;
    const double origin = data->origin ? data->origin[place] : 0;
    double read = 0;
    int digits = FLT_DIG;
    do
        number = lp_write_number(origin + stored, digits);
    while (digits++ < DBL_DECIMAL_DIG &&
           !(lp_parse_number(number.text, &read) && (float)(read - origin) == stored));
    /* A whole number is no shorter with an exponent. */
    return read == (double)(int64_t)read ? lp_write_number(read, DBL_DECIMAL_DIG) : number;
}

const char *lp_data_cell(const lp_data *data, size_t row, const lp_column *column,
                         lp_number_text *room) {
    if (column->cells)
        return column->cells[row];
    if (column->role == LP_LABEL && lp_data_label(data, row))
        return lp_data_label(data, row);
    if (column->role != LP_FEATURE)
        return "";
    *room = lp_data_value_text(data, row, column->place);
    if (column->style == LP_TRUTH && *room->text)
        return *room->text == '0' ? "false" : "true";
    return room->text;
}

bool lp_data_is_index(const lp_data *data, const lp_column *column) {
    if (!column->cells || !lp_name_fits(column->name, "|row|Unnamed: *"))
        return false;
    double number;
    for (size_t row = 0; row < data->values.rows; row++)
        if (!lp_parse_digits(column->cells[row], &number) || number != (double)row)
            return false;
    return true;
}

const lp_column *lp_data_id(const lp_data *data) {
    const lp_column *best = NULL;
    for (const lp_column *c = data->columns; c < data->columns + data->column_count; c++)
        if (c->role == LP_ID && (!best || c->distinct > best->distinct) &&
            !lp_data_is_index(data, c))
            best = c;
    return best;
}
