/* A table's row is shown to a person as named fields: its features, and any free text. Ids are
 * shown apart, and what could give the label away is not shown. */
#pragma once

#include "dataset/columns.h"

typedef struct lp_field {
    const lp_column *column; /* NULL in an array. */
    size_t place;            /* In an array. */
} lp_field;

/* Fills in up to `most` of them, and returns how many there are. Images have none. */
size_t lp_list_fields(const lp_data *data, lp_field *fields, size_t most);
/* These may write into `room`. */
const char *lp_field_name(const lp_data *data, lp_field field, lp_number_text *room);
const char *lp_field_cell(const lp_data *data, lp_field field, size_t row, lp_number_text *room);
