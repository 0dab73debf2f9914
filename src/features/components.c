#include "features/features.h"

#include "features/pca.h"

enum { COMPONENTS = 64 };

static lp_status learn(lp_context *ctx, const lp_matrix *x, lp_shape shape,
                       const lp_options *options, lp_store *store) {
    LP_SCRATCH(scratch);
    const lp_rows rows = lp_all_rows(x);
    lp_projection projection;
    LP_TRY(lp_pca(ctx, &scratch, &rows, COMPONENTS, &projection));
    LP_TRY(lp_projection_save(ctx, &projection, store));
    return lp_features_learn_scale(ctx, x, shape, options, store);
}

lp_status lp_features_project(lp_context *ctx, lp_arena *arena, const lp_store *store,
                              const lp_matrix *x, lp_shape shape, lp_matrix *out) {
    LP_UNUSED(shape);
    const lp_rows rows = lp_all_rows(x);
    lp_projection projection;
    LP_TRY(lp_projection_load(ctx, store, x->columns, &projection));
    return lp_project(ctx, arena, &projection, &rows, out);
}

const lp_feature_method lp_features_pca = {
    {"pca", "the first 64 principal components"}, learn, lp_features_project};
