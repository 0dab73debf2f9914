#include "features/features.h"

#include "base/random.h"
#include "dataset/form.h"
#include "features/table/encoding.h"

#include <math.h>
#include <string.h>

/* Stands for another method, which the data's shape picks. */
static const lp_feature_method automatic = {.choice = {"auto", "image or table, as the data is"}};

static const lp_feature_method *const methods[] = {
    &automatic,        &lp_features_raw,       &lp_features_standard,
    &lp_features_pca,  &lp_features_distances, &lp_features_image,
    &lp_features_table};

const lp_choices lp_feature_methods = LP_CHOICE_POINTERS("features", methods);

lp_status lp_features_learn(lp_context *ctx, const lp_data *pool, const lp_options *options,
                            lp_store *store) {
    const lp_feature_method *method;
    LP_CHOOSE(ctx, &lp_feature_methods, options->features, method);
    if (method == &automatic)
        method = lp_data_is_images(pool) ? &lp_features_image : &lp_features_table;
    const size_t columns = pool->values.columns;
    LP_TRY(lp_store_put_texts(ctx, store, "features", &method->choice.name, 1));
    LP_TRY(lp_form_save(ctx, pool, store));
    if (pool->origin)
        LP_TRY(
            lp_store_put(ctx, store, "origin", &(lp_matrix){LP_DOUBLE, 1, columns, pool->origin}));
    LP_SCRATCH(scratch);
    lp_matrix x = pool->values;
    if (!lp_data_is_images(pool))
        LP_TRY(lp_encoding_learn(ctx, pool, store));
    LP_TRY(lp_encoding_apply(ctx, &scratch, store, pool, &x));
    lp_context inner = lp_context_inner(ctx, LP_DATA_SEED);
    return lp_context_adopt(ctx, &inner, method->learn(&inner, &x, pool->shape, options, store));
}

/* Moves rows that were stored relative to their own origin to the pool's. */
static lp_status align(lp_context *ctx, lp_arena *arena, const lp_store *store, const lp_data *data,
                       size_t first, lp_matrix *x) {
    lp_matrix stored = {0};
    if (lp_store_find(store, "origin"))
        LP_TRY(lp_store_get(ctx, store, "origin", LP_DOUBLE, 1, x->columns, &stored));
    const double *origin = stored.values;
    if (origin && data->origin ? memcmp(origin, data->origin, lp_row_size(&stored)) == 0
                               : origin == data->origin)
        return LP_OK;
    LP_TRY(lp_matrix_new(ctx, arena, LP_FLOAT, x->rows, x->columns, x));
    for (size_t row = 0; row < x->rows; row++)
        for (size_t j = 0; j < x->columns; j++)
            lp_float_row(x, row)[j] =
                (float)(lp_data_value(data, first + row, j) - (origin ? origin[j] : 0));
    return LP_OK;
}

lp_status lp_features_apply(lp_context *ctx, lp_arena *arena, const lp_store *store,
                            const lp_data *data, size_t first, size_t count, lp_matrix *out) {
    const char *name;
    const lp_feature_method *method;
    LP_TRY(lp_store_get_text(ctx, store, "features", &name));
    LP_CHOOSE(ctx, &lp_feature_methods, name, method);
    if (!method->apply)
        return lp_store_damaged(ctx, "features");
    lp_form form;
    LP_TRY(lp_form_load_size(ctx, store, &form));
    LP_TRY(lp_form_check_size(ctx, &form, "the model", data));
    lp_matrix x = lp_matrix_slice(&data->values, first, count);
    LP_TRY(align(ctx, arena, store, data, first, &x));
    LP_TRY(lp_encoding_apply(ctx, arena, store, data, &x));
    return method->apply(ctx, arena, store, &x, form.shape, out);
}

float lp_features_scale(const lp_store *store) {
    const lp_matrix *scale = lp_store_find(store, "scale");
    return scale ? lp_value(scale, 0, 0) : 1;
}

static float largest_magnitude(const lp_matrix *x) {
    float largest = 0;
    for (size_t row = 0; row < x->rows && !(x->type == LP_BYTE && largest == UINT8_MAX); row++)
        for (size_t j = 0; j < x->columns; j++) {
            const float value = fabsf(lp_value(x, row, j));
            largest = value > largest ? value : largest;
        }
    return largest;
}

lp_status lp_features_learn_scale(lp_context *ctx, const lp_matrix *x, lp_shape shape,
                                  const lp_options *options, lp_store *store) {
    const float largest = shape.height && !options->unscaled ? largest_magnitude(x) : 1;
    return lp_store_put_floats(ctx, store, "scale", &(float){isnormal(largest) ? 1 / largest : 1},
                               1);
}
