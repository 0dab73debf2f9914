#include "io/conform.h"

#include "dataset/columns.h"
#include "dataset/labels.h"
#include "dataset/values.h"

#include <string.h>

enum { MNIST_SIDE = 28 };

static lp_status transpose(lp_context *ctx, lp_data *data) {
    if (!lp_data_is_images(data))
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: `transpose` is for images; give their `shape`",
                       data->source);
    const lp_shape old = data->shape;
    const size_t pixel = old.channels * lp_type_size(data->values.type);
    LP_SCRATCH(scratch);
    uint8_t *copy;
    LP_NEW(ctx, &scratch, copy, lp_row_size(&data->values));
    for (size_t row = 0; row < data->values.rows; row++) {
        uint8_t *to = lp_row(&data->values, row);
        memcpy(copy, to, lp_row_size(&data->values));
        for (size_t x = 0; x < old.width; x++)
            for (size_t y = 0; y < old.height; y++, to += pixel)
                if (pixel == 1)
                    *to = copy[y * old.width + x];
                else
                    memcpy(to, copy + (y * old.width + x) * pixel, pixel);
    }
    data->shape = (lp_shape){old.width, old.height, old.channels};
    data->transposed = true;
    data->named = false;
    for (size_t j = 0; data->features && j < data->values.columns; j++)
        data->features[j]->cells = NULL;
    return LP_OK;
}

static bool holds_levels(const lp_data *data) {
    for (size_t row = 0; data->values.type != LP_BYTE && row < data->values.rows; row++)
        for (size_t j = 0; j < data->values.columns; j++)
            if (lp_data_value(data, row, j) < 0 || lp_data_value(data, row, j) > UINT8_MAX)
                return false;
    return lp_data_is_plain(data);
}

lp_status lp_conform_pool(lp_context *ctx, const lp_read_options *options, lp_data *pool) {
    if (options->shape.height) {
        LP_TRY(lp_data_set_shape(ctx, pool, options->shape));
    } else if (options->shape.channels) {
        pool->shape = lp_data_is_pictures(pool) ? pool->shape : (lp_shape){0};
    } else if (!lp_data_is_images(pool) && pool->values.columns == MNIST_SIDE * MNIST_SIDE &&
               holds_levels(pool)) {
        LP_TRY(lp_data_set_shape(ctx, pool, (lp_shape){MNIST_SIDE, MNIST_SIDE, 1}));
        lp_note(ctx,
                "%s: 784 columns of 0 to 255 are taken as 28x28 images; `shape=none` keeps a table",
                pool->source);
    }
    if ((options->size.height || options->grey) && !lp_data_is_pictures(pool))
        lp_note(ctx, "%s: `size` and `grey` change only picture files", pool->source);
    if (options->transpose)
        LP_TRY(transpose(ctx, pool));
    return lp_labels_drop_gaps(ctx, options, true, pool);
}

lp_status lp_conform_like(lp_context *ctx, const lp_read_options *options, const lp_form *like,
                          const char *owner, lp_data *data) {
    if (options->by_position)
        data->named = false;
    LP_TRY(lp_form_match_columns(ctx, &data->arena, like, owner, data));
    const bool turn = lp_form_transposes(like, options, lp_data_is_pictures(data));
    const lp_shape own = data->shape, upright = like->shape;
    const lp_shape shape =
        turn ? (lp_shape){upright.width, upright.height, upright.channels} : upright;
    if (own.height && shape.height && memcmp(&own, &shape, sizeof shape) != 0)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: has images of %zux%zux%zu, but %s has %zux%zux%zu",
                       data->source, own.height, own.width, own.channels, owner, shape.height,
                       shape.width, shape.channels);
    LP_TRY(lp_form_check_size(ctx, like, owner, data));
    LP_TRY(lp_data_set_shape(ctx, data, shape));
    if (turn)
        LP_TRY(transpose(ctx, data));
    return lp_labels_drop_gaps(ctx, options, false, data);
}
