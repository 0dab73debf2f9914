#include "data/data.h"

#include "base/random.h"
#include "data/values.h"

#include <math.h>
#include <string.h>

lp_status lp_data_new(lp_context *ctx, const char *source, lp_data **data) {
    LP_AUTO(lp_data_release) lp_data *fresh = NULL;
    LP_NEW_OBJECT(ctx, fresh);
    LP_TRY(lp_copy_text(ctx, &fresh->arena, source, &fresh->source));
    *data = LP_TAKE(fresh);
    return LP_OK;
}

void lp_data_free(lp_data *data) {
    while (data) {
        lp_data *test = data->test;
        lp_arena_clear(&data->arena);
        data = test;
    }
}

lp_status lp_data_set_shape(lp_context *ctx, lp_data *data, lp_shape shape) {
    const size_t size = shape.height * shape.width * shape.channels;
    if ((shape.height || shape.width || shape.channels) && size != data->values.columns)
        return LP_FAIL(
            ctx, LP_BAD_INPUT, "%s: images of %zux%zux%zu have %zu values, but its rows have %zu",
            data->source, shape.height, shape.width, shape.channels, size, data->values.columns);
    data->shape = shape;
    return LP_OK;
}

lp_status lp_data_wrap(lp_context *ctx, const void *values, lp_type type, size_t rows,
                       size_t columns, lp_shape shape, lp_data **data) {
    LP_AUTO(lp_data_release) lp_data *wrapped = NULL;
    LP_TRY(lp_data_new(ctx, "the array", &wrapped));
    LP_TRY(lp_data_set_values(ctx, wrapped, &(lp_matrix){type, rows, columns, (void *)values}));
    LP_TRY(lp_data_set_shape(ctx, wrapped, shape));
    *data = LP_TAKE(wrapped);
    return LP_OK;
}

static lp_status copy_texts(lp_context *ctx, lp_arena *arena, const lp_texts *from, lp_texts *to) {
    for (size_t i = 0; i < from->count; i++)
        LP_TRY(lp_texts_add(ctx, arena, to, from->at[i]));
    return LP_OK;
}

lp_status lp_data_subset(lp_context *ctx, const lp_data *data, const int32_t *rows, size_t count,
                         lp_data **subset) {
    LP_AUTO(lp_data_release) lp_data *part = NULL;
    LP_TRY(lp_data_new(ctx, data->source, &part));
    lp_arena *arena = &part->arena;
    part->shape = data->shape;
    LP_TRY(lp_rows_copy(ctx, arena, &(lp_rows){data->values, rows, count}, &part->values));
    LP_TRY(copy_texts(ctx, arena, &data->files, &part->files));
    LP_TRY(copy_texts(ctx, arena, &data->column_names, &part->column_names));
    if (data->origin) {
        LP_NEW(ctx, arena, part->origin, data->values.columns);
        memcpy(part->origin, data->origin, data->values.columns * sizeof *part->origin);
    }
    if (data->labels)
        LP_NEW(ctx, arena, part->labels, count);
    for (size_t i = 0; i < count; i++) {
        if (data->labels)
            LP_TRY(lp_classes_add(ctx, arena, &part->classes, lp_data_label(data, (size_t)rows[i]),
                                  &part->labels[i]));
        if (data->row_names.count)
            LP_TRY(lp_texts_add(ctx, arena, &part->row_names, data->row_names.at[rows[i]]));
    }
    *subset = LP_TAKE(part);
    return LP_OK;
}

lp_status lp_data_split(lp_context *ctx, const lp_data *data, size_t test_rows, uint32_t seed,
                        lp_data **split) {
    const size_t rows = data->values.rows;
    LP_SCRATCH(scratch);
    lp_random random = lp_random_seeded(seed);
    int32_t *order;
    LP_TRY(lp_random_order(ctx, &scratch, &random, rows, &order));
    LP_AUTO(lp_data_release) lp_data *pool = NULL;
    LP_TRY(lp_data_subset(ctx, data, order + test_rows, rows - test_rows, &pool));
    LP_TRY(lp_data_subset(ctx, data, order, test_rows, &pool->test));
    *split = LP_TAKE(pool);
    return LP_OK;
}

lp_status lp_data_commit(lp_context *ctx, const lp_data *data, lp_outputs *outputs) {
    for (const lp_data *part = data; part; part = part->test)
        for (size_t i = 0; i < part->files.count; i++)
            LP_TRY(lp_outputs_spare(ctx, outputs, part->files.at[i]));
    return lp_outputs_commit(ctx, outputs);
}

size_t lp_data_rows(const lp_data *data) {
    return data->values.rows;
}

const char *lp_data_label(const lp_data *data, size_t row) {
    return data->labels && data->labels[row] != LP_NO_CLASS
               ? data->classes.names.at[data->labels[row]]
               : NULL;
}

const lp_data *lp_data_test(const lp_data *data) {
    return data->test;
}

size_t lp_data_labelled_rows(const lp_data *data) {
    size_t count = 0;
    for (size_t row = 0; data->labels && row < data->values.rows; row++)
        count += data->labels[row] != LP_NO_CLASS;
    return count;
}

/* FNV-1a over the values' bits as floats, with a fold so that high bits reach low ones. Answers
 * files hold these, so the definition is fixed. */
uint64_t lp_data_fingerprint(const lp_data *data, size_t row) {
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t column = 0; column < data->values.columns; column++) {
        const float value = (float)lp_data_value(data, row, column) + 0.0F; /* -0 is 0. */
        uint32_t bits;
        memcpy(&bits, &value, sizeof bits);
        hash = (hash ^ bits) * 0x100000001b3;
        hash ^= hash >> 32;
    }
    return hash;
}
