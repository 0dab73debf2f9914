#include "features/method.h"

#include <math.h>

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

lp_status lp_features_learn_scale(lp_context *ctx, const lp_feature_input *pool,
                                  const lp_options *options, lp_store *store) {
    const float largest =
        pool->shape.height && !options->unscaled ? largest_magnitude(&pool->x) : 1;
    return lp_store_put_floats(ctx, store, "scale", &(float){isnormal(largest) ? 1 / largest : 1},
                               1);
}

static lp_status apply(lp_context *ctx, lp_arena *arena, const lp_store *store,
                       const lp_feature_input *input, lp_matrix *out) {
    LP_UNUSED(ctx, arena, store);
    *out = input->x;
    return LP_OK;
}

const lp_feature_method lp_features_raw = {
    .choice = {"raw", "the values as they are; images scaled to 0..1"},
    .keeps_columns = true,
    .learn = lp_features_learn_scale,
    .apply = apply};
