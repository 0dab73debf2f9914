/* From a reader's numbers to a data set's values. */
#pragma once

#include "data/data.h"

/* Checks the size and the values. Bytes and floats are used in place; other types are copied to
 * the smallest type that holds them. */
lp_status lp_data_set_values(lp_context *ctx, lp_data *data, const lp_matrix *values);

/* Collects rows of numbers, as bytes for as long as they are bytes. All zero is empty. */
typedef struct lp_values_builder {
    lp_buffer bytes;
    lp_arena wide_arena;
    lp_buffer doubles;
    size_t rows, columns;
} lp_values_builder;

/* Declares a builder that is cleared at the end of the enclosing scope. */
#define LP_VALUES_BUILDER(name) LP_AUTO(lp_values_clear) lp_values_builder name = {0}

/* Every row has as many columns as the first. */
lp_status lp_values_add(lp_context *ctx, lp_data *data, lp_values_builder *builder,
                        const double *row, size_t columns);
lp_status lp_values_finish(lp_context *ctx, lp_data *data, lp_values_builder *builder);
void lp_values_clear(lp_values_builder *builder);
