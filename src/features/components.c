#include "features/method.h"

#include "features/pca.h"

enum { COMPONENTS = 64 };

static lp_status learn(lp_context *ctx, const lp_feature_input *pool, const lp_options *options,
                       lp_store *store) {
    const lp_matrix *x = &pool->x;
    LP_SCRATCH(scratch);
    const lp_rows rows = lp_all_rows(x);
    lp_projection projection;
    LP_TRY(lp_pca(ctx, &scratch, &rows, COMPONENTS, &projection));
    LP_TRY(lp_projection_save(ctx, &projection, store));
    return lp_features_learn_scale(ctx, pool, options, store);
}

lp_status lp_features_project(lp_context *ctx, lp_arena *arena, const lp_store *store,
                              const lp_feature_input *input, lp_matrix *out) {
    const lp_matrix *x = &input->x;
    const lp_rows rows = lp_all_rows(x);
    lp_projection projection;
    LP_TRY(lp_projection_load(ctx, store, x->columns, &projection));
    return lp_project(ctx, arena, &projection, &rows, out);
}

const lp_feature_method lp_features_pca = {.choice = {"pca", "the first 64 principal components"},
                                           .learn = learn,
                                           .apply = lp_features_project};
