#include "features/method.h"

#include "kernels/rows.h"

#include <math.h>

static lp_status learn(lp_context *ctx, const lp_feature_input *pool, const lp_options *options,
                       lp_store *store) {
    const lp_matrix *x = &pool->x;
    LP_UNUSED(options);
    LP_SCRATCH(scratch);
    const lp_rows rows = lp_all_rows(x);
    lp_moments moments;
    lp_matrix factors;
    LP_TRY(lp_rows_moments(ctx, &scratch, &rows, &moments));
    LP_TRY(lp_store_add(ctx, store, "standard.factors", LP_FLOAT, 1, x->columns, &factors));
    for (size_t j = 0; j < x->columns; j++) {
        const float deviation = (float)sqrt(moments.variance[j]);
        lp_float_row(&factors, 0)[j] = isnormal(deviation) ? 1 / deviation : 0;
    }
    return lp_store_put_floats(ctx, store, "standard.centre", moments.mean, x->columns);
}

static lp_status apply(lp_context *ctx, lp_arena *arena, const lp_store *store,
                       const lp_feature_input *input, lp_matrix *out) {
    const lp_matrix *x = &input->x;
    const float *centre, *factors;
    LP_TRY(lp_store_get_floats(ctx, store, "standard.centre", x->columns, &centre));
    LP_TRY(lp_store_get_floats(ctx, store, "standard.factors", x->columns, &factors));
    const lp_rows rows = lp_all_rows(x);
    return lp_rows_scale(ctx, arena, &rows, centre, factors, out);
}

const lp_feature_method lp_features_standard = {
    .choice = {"standard", "each column with mean 0 and deviation 1"},
    .keeps_columns = true,
    .learn = learn,
    .apply = apply};
