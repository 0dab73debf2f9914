#include "dataset/values.h"

#include "dataset/columns.h"
#include "dataset/identity/content.h"

#include <math.h>
#include <string.h>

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

lp_status lp_values_check_size(lp_context *ctx, const char *name, double rows, double columns) {
    if (rows == 0 || columns == 0)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: holds no data", name);
    if (rows > LP_MOST_ROWS || columns > LP_MOST_COLUMNS)
        return LP_FAIL(ctx, LP_BAD_INPUT,
                       "%s: %.0f rows of %.0f values are past the limit of %d by %d", name, rows,
                       columns, LP_MOST_ROWS, LP_MOST_COLUMNS);
    return LP_OK;
}

static lp_status check_values(lp_context *ctx, lp_data *data, const lp_matrix *values,
                              bool *all_bytes) {
    const size_t count = values->rows * values->columns;
    size_t at = 0;
    while (at < count && is_byte(value_at(values, at)))
        at++;
    *all_bytes = at == count;
    while (at < count && fabs(value_at(values, at)) <= LP_LARGEST_VALUE)
        at++;
    data->has_gaps = at < count;
    for (; at < count; at++) {
        const double value = value_at(values, at);
        if (fabs(value) > LP_LARGEST_VALUE)
            return LP_FAIL(ctx, LP_BAD_INPUT,
                           "%s: row %zu, column %zu is %s; values must lie within %g of zero",
                           data->source, at / values->columns, at % values->columns,
                           isinf(value) ? "inf" : "too large", LP_LARGEST_VALUE);
    }
    return LP_OK;
}

/* A column that floats hold exactly needs none, so floats saved as doubles come back the same. */
static lp_status find_origin(lp_context *ctx, lp_data *data, const lp_matrix *values) {
    const size_t columns = values->columns;
    LP_SCRATCH(scratch);
    double *low, *high, *loss;
    LP_NEW(ctx, &scratch, low, columns);
    LP_NEW(ctx, &scratch, high, columns);
    LP_NEW(ctx, &scratch, loss, columns);
    for (size_t j = 0; j < columns; j++) {
        low[j] = INFINITY;
        high[j] = -INFINITY;
    }
    const lp_matrix own = *values;
    for (size_t row = 0; row < own.rows; row++)
#pragma omp simd
        for (size_t j = 0; j < columns; j++) {
            const double value = value_at(&own, row * columns + j);
            low[j] = value < low[j] ? value : low[j];
            high[j] = value > high[j] ? value : high[j];
            const double lost = fabs(value - (float)value);
            loss[j] = lost > loss[j] ? lost : loss[j];
        }
    for (size_t j = 0; j < columns; j++) {
        if (loss[j] == 0 || fabs(low[j]) <= far_offset * (high[j] - low[j]))
            continue;
        if (!data->origin)
            LP_NEW(ctx, &data->arena, data->origin, columns);
        data->origin[j] = low[j];
    }
    return LP_OK;
}

/* The data's values may lie where `from` does: no value is written before it is read. With `keys`,
 * fills the contents too. */
static void narrow(lp_data *data, const lp_matrix from, const uint64_t *keys) {
    const lp_matrix to = data->values;
    const double *origin = data->origin;
    uint8_t *bytes = to.values;
    for (size_t row = 0, at = 0; row < from.rows; row++) {
        uint64_t content = 0;
        for (size_t j = 0; j < from.columns; j++, at++) {
            const double exact = value_at(&from, at);
            const float value = (float)(exact - (origin ? origin[j] : 0));
            content += keys ? lp_content_number(keys[j], exact) : 0;
            if (to.type == LP_BYTE)
                bytes[at] = (uint8_t)value;
            else
                memcpy(bytes + at * sizeof value, &value, sizeof value);
        }
        if (keys)
            data->contents[row] = content;
    }
}

static lp_status set_values(lp_context *ctx, lp_data *data, const lp_matrix *values, bool own) {
    LP_TRY(lp_values_check_size(ctx, data->source, (double)values->rows, (double)values->columns));
    bool all_bytes = true;
    if (values->type != LP_BYTE)
        LP_TRY(check_values(ctx, data, values, &all_bytes));
    const lp_type type = all_bytes ? LP_BYTE : LP_FLOAT;
    data->values = (lp_matrix){type, values->rows, values->columns, values->values};
    if (type == values->type)
        return LP_OK;
    if (type == LP_FLOAT)
        LP_TRY(find_origin(ctx, data, values));
    if (!own)
        LP_TRY(
            lp_matrix_new(ctx, &data->arena, type, values->rows, values->columns, &data->values));
    /* Floats will not tell all rows apart that the source does. */
    LP_SCRATCH(scratch);
    uint64_t *keys = NULL;
    if (type == LP_FLOAT && !data->contents) {
        LP_NEW(ctx, &data->arena, data->contents, values->rows);
        LP_NEW(ctx, &scratch, keys, values->columns);
    }
    for (size_t j = 0; keys && j < values->columns; j++)
        keys[j] = lp_content_place(j);
    narrow(data, *values, keys);
    return LP_OK;
}

lp_status lp_data_set_values(lp_context *ctx, lp_data *data, const lp_matrix *values) {
    return set_values(ctx, data, values, false);
}

static lp_status widen(lp_context *ctx, lp_arena *arena, lp_values_builder *builder) {
    lp_buffer *buffer = &builder->buffer;
    const size_t count = buffer->size;
    LP_TRY(lp_buffer_reserve(ctx, arena, buffer, count * (sizeof(double) - 1)));
    for (size_t at = count; at--;)
        ((double *)buffer->data)[at] = ((const uint8_t *)buffer->data)[at];
    buffer->size = count * sizeof(double);
    builder->type = LP_DOUBLE;
    return LP_OK;
}

/* Has no branch, so that it is vectorised. */
static bool store_bytes(const double *row, size_t columns, uint8_t *restrict bytes) {
    double misses = 0;
#pragma omp simd reduction(+ : misses)
    for (size_t j = 0; j < columns; j++) {
        const double low = row[j] > 0 ? row[j] : 0;
        const int32_t whole = (int32_t)(low < UINT8_MAX ? low : UINT8_MAX);
        bytes[j] = (uint8_t)whole;
        misses += fabs(row[j] - whole);
    }
    return misses == 0;
}

lp_status lp_values_add(lp_context *ctx, lp_arena *arena, lp_values_builder *builder,
                        const double *row) {
    lp_buffer *buffer = &builder->buffer;
    const size_t columns = builder->columns;
    builder->rows++;
    if (builder->type == LP_BYTE) {
        LP_TRY(lp_buffer_reserve(ctx, arena, buffer, columns));
        if (store_bytes(row, columns, (uint8_t *)buffer->data + buffer->size)) {
            buffer->size += columns;
            return LP_OK;
        }
        LP_TRY(widen(ctx, arena, builder));
    }
    return lp_buffer_append(ctx, arena, buffer, row, columns * sizeof *row);
}

lp_status lp_values_move(lp_context *ctx, lp_arena *arena, lp_values_builder *to,
                         lp_arena *from_arena, lp_values_builder *from) {
    if (from->type != to->type)
        LP_TRY(to->type == LP_BYTE ? widen(ctx, arena, to) : widen(ctx, from_arena, from));
    LP_TRY(lp_buffer_append(ctx, arena, &to->buffer, from->buffer.data, from->buffer.size));
    to->rows += from->rows;
    from->rows = from->buffer.size = 0;
    from->type = LP_BYTE;
    return LP_OK;
}

lp_status lp_values_finish(lp_context *ctx, lp_data *data, lp_values_builder *builder) {
    const lp_matrix built = {builder->type, builder->rows, builder->columns, builder->buffer.data};
    LP_TRY(set_values(ctx, data, &built, true));
    builder->buffer.size = built.rows * lp_row_size(&data->values);
    lp_buffer_trim(&builder->buffer);
    return LP_OK;
}

lp_status lp_data_set_no_values(lp_context *ctx, lp_data *data, size_t rows) {
    LP_TRY(lp_values_check_size(ctx, data->source, (double)rows, 1));
    return lp_matrix_new(ctx, &data->arena, LP_FLOAT, rows, 0, &data->values);
}

/* Puts the origin back into the values, and so leaves none. */
static void drop_origin(lp_data *data) {
    for (size_t row = 0; data->origin && row < data->values.rows; row++)
        for (size_t j = 0; j < data->values.columns; j++)
            lp_float_row(&data->values, row)[j] = (float)lp_data_value(data, row, j);
    data->origin = NULL;
}

static lp_status refuse_as_images(lp_context *ctx, const lp_data *data) {
    const size_t columns = data->values.columns;
    for (size_t at = 0; data->has_gaps && at < data->values.rows * columns; at++)
        if (isnan(value_at(&data->values, at)))
            return LP_FAIL(ctx, LP_BAD_INPUT,
                           "%s: row %zu, column %zu is NaN or empty, and images can have no gaps",
                           data->source, at / columns, at % columns);
    return LP_FAIL(ctx, LP_BAD_INPUT, "%s: has categories, so its rows cannot be images",
                   data->source);
}

lp_status lp_data_set_shape(lp_context *ctx, lp_data *data, lp_shape shape) {
    const size_t size = shape.height * shape.width * shape.channels;
    if ((shape.height || shape.width || shape.channels) && size != data->values.columns)
        return LP_FAIL(
            ctx, LP_BAD_INPUT, "%s: images of %zux%zux%zu have %zu values, but its rows have %zu",
            data->source, shape.height, shape.width, shape.channels, size, data->values.columns);
    if (shape.height && !lp_data_is_plain(data))
        return refuse_as_images(ctx, data);
    data->shape = shape;
    if (shape.height)
        drop_origin(data);
    return LP_OK;
}

lp_status lp_data_wrap(lp_context *ctx, const void *values, lp_type type, size_t rows,
                       size_t columns, lp_shape shape, lp_data **data) {
    LP_TRY(lp_context_check(ctx));
    LP_AUTO(lp_data_release) lp_data *wrapped = NULL;
    LP_TRY(lp_data_new(ctx, "the array", &wrapped));
    LP_TRY(lp_data_set_values(ctx, wrapped, &(lp_matrix){type, rows, columns, (void *)values}));
    LP_TRY(lp_data_set_shape(ctx, wrapped, shape));
    *data = LP_TAKE(wrapped);
    return LP_OK;
}
