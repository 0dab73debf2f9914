#include "dataset/fields.h"

#include <stdio.h>

size_t lp_list_fields(const lp_data *data, lp_field *fields, size_t most) {
    if (lp_data_is_images(data))
        return 0;
    size_t count = 0;
    for (; !data->column_count && count < data->values.columns; count++)
        if (count < most)
            fields[count] = (lp_field){.place = count};
    for (const lp_column *c = data->columns; c < data->columns + data->column_count; c++) {
        if (c->role != LP_FEATURE && !lp_column_is_text(c))
            continue;
        if (count < most)
            fields[count] = (lp_field){.column = c};
        count++;
    }
    return count;
}

const char *lp_field_name(const lp_data *data, lp_field field, lp_number_text *room) {
    if (field.column && *field.column->name)
        return field.column->name;
    snprintf(room->text, sizeof room->text, "column %zu",
             field.column ? (size_t)(field.column - data->columns) : field.place);
    return room->text;
}

const char *lp_field_cell(const lp_data *data, lp_field field, size_t row, lp_number_text *room) {
    if (field.column)
        return lp_data_cell(data, row, field.column, room);
    *room = lp_data_value_text(data, row, field.place);
    return room->text;
}
