/* A table's columns and cells. */
#pragma once

#include "base/number.h"
#include "dataset/data.h"

bool lp_data_has_categories(const lp_data *data);
/* Whether the values can be computed on as they are: they have no gap and no category. */
bool lp_data_is_plain(const lp_data *data);

size_t lp_count_texts(const lp_column *columns, size_t count);

/* The name of a column of the values; NULL if they have none. */
static inline const char *lp_data_feature_name(const lp_data *data, size_t place) {
    return data->named ? data->features[place]->name : NULL;
}

/* The list points at the columns' own names. */
lp_status lp_column_names(lp_context *ctx, lp_arena *arena, lp_column *const *columns, size_t count,
                          lp_texts *names);

/* A value with the fewest digits that are read back as the same; empty for a gap. */
lp_number_text lp_data_value_text(const lp_data *data, size_t row, size_t place);
/* A cell as it was written or, where only its value was kept, as that is written into `room`. */
const char *lp_data_cell(const lp_data *data, size_t row, const lp_column *column,
                         lp_number_text *room);

/* Whether a column only repeats the row numbers, as pandas' index does. */
bool lp_data_is_index(const lp_data *data, const lp_column *column);
/* The id that tells the most rows apart and is no index, or NULL. Its cells may still repeat. */
const lp_column *lp_data_id(const lp_data *data);
