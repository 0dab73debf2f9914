/* From a reader's numbers to a data set's values, which are bytes if they all can be, and
 * otherwise floats. */
#pragma once

#include "dataset/data.h"

/* Fails for no values at all, and past the limits. */
lp_status lp_values_check_size(lp_context *ctx, const char *name, double rows, double columns);

/* Checks the size and the values, which are used in place if they have the right type. */
lp_status lp_data_set_values(lp_context *ctx, lp_data *data, const lp_matrix *values);

/* For rows that have neither numbers nor categories. */
lp_status lp_data_set_no_values(lp_context *ctx, lp_data *data, size_t rows);

/* Values in a buffer that changes its type in place. All zero is empty. */
typedef struct lp_values_builder {
    lp_type type;
    size_t rows, columns;
    lp_buffer buffer;
} lp_values_builder;

/* Keeps bytes for as long as they are bytes, and then doubles. Each row has `builder->columns`. */
lp_status lp_values_add(lp_context *ctx, lp_arena *arena, lp_values_builder *builder,
                        const double *row);
/* The same for a row of bytes, while the values are bytes. */
static inline lp_status lp_values_add_bytes(lp_context *ctx, lp_arena *arena,
                                            lp_values_builder *builder, const uint8_t *row) {
    builder->rows++;
    return lp_buffer_append(ctx, arena, &builder->buffer, row, builder->columns);
}
/* Moves the rows of `from`, which has its own arena, to the end of `to`. */
lp_status lp_values_move(lp_context *ctx, lp_arena *arena, lp_values_builder *to,
                         lp_arena *from_arena, lp_values_builder *from);
/* A value of a row that has been added. */
static inline double lp_values_at(const lp_values_builder *builder, size_t row, size_t column) {
    const size_t at = row * builder->columns + column;
    return builder->type == LP_BYTE ? ((const uint8_t *)builder->buffer.data)[at]
                                    : ((const double *)builder->buffer.data)[at];
}
/* The buffer must lie in the data's arena. */
lp_status lp_values_finish(lp_context *ctx, lp_data *data, lp_values_builder *builder);

/* Fails unless the shape is all zero or accounts for every column. */
lp_status lp_data_set_shape(lp_context *ctx, lp_data *data, lp_shape shape);
