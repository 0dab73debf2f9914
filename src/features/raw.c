#include "features/features.h"

static lp_status apply(lp_context *ctx, lp_arena *arena, const lp_store *store, const lp_matrix *x,
                       lp_shape shape, lp_matrix *out) {
    LP_UNUSED(ctx, arena, store, shape);
    *out = *x;
    return LP_OK;
}

const lp_feature_method lp_features_raw = {
    {"raw", "the values as they are; images scaled to 0..1"}, lp_features_learn_scale, apply};
