#include "io/conform.h"

#include "base/number.h"

#include <string.h>

enum { MNIST_SIDE = 28 };

static lp_status drop_class(lp_context *ctx, lp_data *data, int32_t class) {
    size_t count = 0;
    for (size_t row = 0; row < data->values.rows; row++)
        if (data->labels[row] == class) {
            data->labels[row] = LP_NO_CLASS;
            count++;
        }
    const lp_texts names = data->classes.names;
    lp_note(ctx, "%s: the %zu rows labelled %s are taken as unlabelled", data->source, count,
            names.at[class]);
    return lp_data_rename_classes(ctx, data, &names);
}

static bool others_are_numbers(const lp_classes *classes, int32_t class) {
    double number;
    for (size_t i = 0; i < classes->keys.count; i++)
        if (i != (size_t) class && !lp_parse_number(classes->keys.at[i], &number))
            return false;
    return true;
}

/* R and NumPy write these for a missing label. Among words, NA may be North America. */
static lp_status drop_blank_labels(lp_context *ctx, const lp_read_options *options, lp_data *data) {
    static const char *const blanks[] = {"NA", "NaN", "N/A", "#N/A", "<NA>", "null", "None", "?"};
    if (options->no_labels) {
        data->labels = NULL;
        data->classes = (lp_classes){0};
    }
    for (size_t i = 0; data->labels && i < LP_COUNT(blanks); i++) {
        const int32_t class = lp_classes_find(&data->classes, blanks[i]);
        if (class != LP_NO_CLASS && others_are_numbers(&data->classes, class))
            LP_TRY(drop_class(ctx, data, class));
        else if (class != LP_NO_CLASS)
            lp_note(ctx, "%s: '%s' is taken as a class; an empty cell means unlabelled",
                    data->source, data->classes.names.at[class]);
    }
    return LP_OK;
}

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
    data->column_names = (lp_texts){0};
    return LP_OK;
}

static bool holds_levels(const lp_data *data) {
    for (size_t row = 0; data->values.type != LP_BYTE && row < data->values.rows; row++)
        for (size_t j = 0; j < data->values.columns; j++)
            if (lp_data_value(data, row, j) < 0 || lp_data_value(data, row, j) > UINT8_MAX)
                return false;
    return true;
}

lp_status lp_conform_pool(lp_context *ctx, const lp_read_options *options, lp_data *pool) {
    if (options->shape.height) {
        LP_TRY(lp_data_set_shape(ctx, pool, options->shape));
    } else if (!lp_data_is_images(pool) && pool->values.columns == MNIST_SIDE * MNIST_SIDE &&
               holds_levels(pool)) {
        LP_TRY(lp_data_set_shape(ctx, pool, (lp_shape){MNIST_SIDE, MNIST_SIDE, 1}));
        lp_note(ctx, "%s: 784 columns of 0 to 255 are taken as 28x28 images", pool->source);
    }
    if ((options->size.height || options->grey) && !lp_data_is_pictures(pool))
        lp_note(ctx, "%s: `size` and `grey` change only PNG and JPEG files", pool->source);
    if (options->transpose)
        LP_TRY(transpose(ctx, pool));
    LP_TRY(drop_blank_labels(ctx, options, pool));
    /* scikit-learn's convention. With a single other class, -1 and 1 are the two classes. */
    const int32_t marker = lp_classes_find(&pool->classes, "-1");
    const size_t classes = pool->classes.names.count;
    return marker != LP_NO_CLASS && classes >= 3 ? drop_class(ctx, pool, marker) : LP_OK;
}

lp_status lp_conform_like(lp_context *ctx, const lp_read_options *options, const lp_form *like,
                          const char *owner, lp_data *data) {
    if (options->by_position)
        data->column_names = (lp_texts){0};
    LP_TRY(lp_form_match_columns(ctx, &data->arena, like, owner, data));
    const bool turn = lp_form_transposes(like, options, lp_data_is_pictures(data));
    const lp_shape own = data->shape, upright = like->shape;
    const lp_shape shape =
        turn ? (lp_shape){upright.width, upright.height, upright.channels} : upright;
    if (own.height && shape.height && memcmp(&own, &shape, sizeof shape) != 0)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: has images of %zux%zux%zu, but %s has %zux%zux%zu",
                       data->source, own.height, own.width, own.channels, owner, shape.height,
                       shape.width, shape.channels);
    if (data->values.columns != like->columns)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: has %zu values a row, but %s has %zu", data->source,
                       data->values.columns, owner, like->columns);
    LP_TRY(lp_data_set_shape(ctx, data, shape));
    if (turn)
        LP_TRY(transpose(ctx, data));
    return drop_blank_labels(ctx, options, data);
}
