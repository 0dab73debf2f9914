#include "data/values.h"

#include <math.h>

/* A column this many times farther from zero than it is wide would lose ten bits in a float. */
static const double far_offset = 1024;

static bool is_byte(double value) {
    return value >= 0 && value <= UINT8_MAX && value == (double)(uint8_t)value;
}

static double value_at(const lp_matrix *matrix, size_t at) {
    return matrix->type == LP_DOUBLE ? ((const double *)matrix->values)[at]
           : matrix->type == LP_INT  ? (double)((const int32_t *)matrix->values)[at]
                                     : (double)((const float *)matrix->values)[at];
}

static lp_status check_values(lp_context *ctx, const lp_data *data, const lp_matrix *values,
                              bool *all_bytes) {
    *all_bytes = true;
    for (size_t at = 0; at < values->rows * values->columns; at++) {
        const double value = value_at(values, at);
        if (!(fabs(value) <= LP_LARGEST_VALUE))
            return LP_FAIL(ctx, LP_BAD_INPUT,
                           "%s: row %zu, column %zu is %s; values must lie within %g of zero",
                           data->source, at / values->columns, at % values->columns,
                           isnan(value)   ? "NaN"
                           : isinf(value) ? "inf"
                                          : "too large",
                           LP_LARGEST_VALUE);
        *all_bytes = *all_bytes && is_byte(value);
    }
    return LP_OK;
}

static lp_status find_origin(lp_context *ctx, lp_data *data, const lp_matrix *values) {
    const size_t columns = values->columns;
    LP_SCRATCH(scratch);
    double *low, *high;
    LP_NEW(ctx, &scratch, low, columns);
    LP_NEW(ctx, &scratch, high, columns);
    for (size_t row = 0; row < values->rows; row++)
        for (size_t j = 0; j < columns; j++) {
            const double value = value_at(values, row * columns + j);
            low[j] = row == 0 || value < low[j] ? value : low[j];
            high[j] = row == 0 || value > high[j] ? value : high[j];
        }
    for (size_t j = 0; j < columns; j++) {
        const bool exact = low[j] == high[j] && low[j] == (double)(float)low[j];
        if (exact || fabs(low[j]) <= far_offset * (high[j] - low[j]))
            continue;
        if (!data->origin)
            LP_NEW(ctx, &data->arena, data->origin, columns);
        data->origin[j] = low[j];
    }
    return LP_OK;
}

static lp_status narrow(lp_context *ctx, lp_data *data, const lp_matrix *values, lp_type type) {
    if (type == LP_FLOAT)
        LP_TRY(find_origin(ctx, data, values));
    LP_TRY(lp_matrix_new(ctx, &data->arena, type, values->rows, values->columns, &data->values));
    for (size_t row = 0, at = 0; row < values->rows; row++)
        for (size_t j = 0; j < values->columns; j++, at++) {
            const double value = value_at(values, at) - (data->origin ? data->origin[j] : 0);
            if (type == LP_BYTE)
                ((uint8_t *)data->values.values)[at] = (uint8_t)value;
            else
                ((float *)data->values.values)[at] = (float)value;
        }
    return LP_OK;
}

lp_status lp_data_set_values(lp_context *ctx, lp_data *data, const lp_matrix *values) {
    if (values->rows == 0 || values->columns == 0)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: holds no data", data->source);
    if (values->rows > LP_MOST_ROWS || values->columns > LP_MOST_COLUMNS)
        return LP_FAIL(ctx, LP_BAD_INPUT,
                       "%s: %zu rows of %zu columns are past the limit of %d by %d", data->source,
                       values->rows, values->columns, LP_MOST_ROWS, LP_MOST_COLUMNS);
    bool all_bytes = true;
    if (values->type != LP_BYTE)
        LP_TRY(check_values(ctx, data, values, &all_bytes));
    if (values->type == LP_INT || values->type == LP_DOUBLE)
        return narrow(ctx, data, values, all_bytes ? LP_BYTE : LP_FLOAT);
    data->values = *values;
    return LP_OK;
}

static lp_status widen(lp_context *ctx, lp_values_builder *builder) {
    const size_t count = builder->bytes.size;
    LP_TRY(lp_buffer_reserve(ctx, &builder->wide_arena, &builder->doubles, count * sizeof(double)));
    for (size_t at = 0; at < count; at++)
        ((double *)builder->doubles.data)[at] = ((const uint8_t *)builder->bytes.data)[at];
    builder->doubles.size = count * sizeof(double);
    builder->bytes.size = 0;
    lp_buffer_trim(&builder->bytes);
    return LP_OK;
}

lp_status lp_values_add(lp_context *ctx, lp_data *data, lp_values_builder *builder,
                        const double *row, size_t columns) {
    builder->columns = columns;
    builder->rows++;
    if (!builder->doubles.data) {
        LP_TRY(lp_buffer_reserve(ctx, &data->arena, &builder->bytes, columns));
        uint8_t *bytes = (uint8_t *)builder->bytes.data + builder->bytes.size;
        size_t j = 0;
        for (; j < columns && is_byte(row[j]); j++)
            bytes[j] = (uint8_t)row[j];
        if (j == columns) {
            builder->bytes.size += columns;
            return LP_OK;
        }
        LP_TRY(widen(ctx, builder));
    }
    return lp_buffer_append(ctx, &builder->wide_arena, &builder->doubles, row,
                            columns * sizeof *row);
}

lp_status lp_values_finish(lp_context *ctx, lp_data *data, lp_values_builder *builder) {
    const bool wide = builder->doubles.data;
    return lp_data_set_values(ctx, data,
                              &(lp_matrix){wide ? LP_DOUBLE : LP_BYTE, builder->rows,
                                           builder->columns,
                                           wide ? builder->doubles.data : builder->bytes.data});
}

void lp_values_clear(lp_values_builder *builder) {
    lp_arena_clear(&builder->wide_arena);
}
