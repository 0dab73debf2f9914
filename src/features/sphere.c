#include "features/sphere.h"

#include "features/pca.h"

/* Of the mean squared length. Rows near the middle would otherwise be scattered over the sphere. */
static const float core_share = 0.05F;

lp_status lp_sphere_learn(lp_context *ctx, const lp_sphere *sphere, const lp_matrix *x,
                          lp_store *store) {
    LP_SCRATCH(scratch);
    LP_AUTO(lp_store_clear) lp_store part = {0};
    const lp_rows rows = lp_all_rows(x);
    lp_projection projection;
    LP_TRY(lp_pca(ctx, &scratch, &rows, sphere->columns, &projection));
    lp_projection_whiten(&projection, sphere->whitening);
    const float core = core_share * lp_projection_variance(&projection);
    LP_TRY(lp_projection_save(ctx, &projection, &part));
    LP_TRY(lp_store_put_floats(ctx, &part, "core", &core, 1));
    return lp_store_put_part(ctx, store, sphere->name, &part);
}

lp_status lp_sphere_apply(lp_context *ctx, const lp_sphere *sphere, const lp_store *store,
                          const lp_matrix *x, const lp_matrix *out) {
    LP_SCRATCH(scratch);
    LP_AUTO(lp_store_clear) lp_store part = {0};
    const lp_rows rows = lp_all_rows(x);
    lp_projection projection;
    const float *core;
    lp_matrix projected;
    LP_TRY(lp_store_get_part(ctx, store, sphere->name, &part));
    LP_TRY(lp_projection_load(ctx, &part, x->columns, &projection));
    LP_TRY(lp_store_get_floats(ctx, &part, "core", 1, &core));
    if (projection.outputs > sphere->columns)
        return lp_store_damaged(ctx, sphere->name);
    LP_TRY(lp_project(ctx, &scratch, &projection, &rows, &projected));
    for (size_t row = 0; row < x->rows; row++) {
        float *own = lp_float_row(&projected, row);
        lp_normalise(own, projected.columns, *core);
        for (size_t j = 0; j < projected.columns; j++)
            lp_float_row(out, row)[sphere->first + j] = sphere->length * own[j];
    }
    return LP_OK;
}
