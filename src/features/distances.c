#include "features/method.h"

#include "kmeans/kmeans.h"
#include "neighbours/distance.h"

#include <math.h>

static lp_status learn(lp_context *ctx, const lp_feature_input *pool, const lp_options *options,
                       lp_store *store) {
    const lp_matrix *x = &pool->x;
    LP_SCRATCH(scratch);
    lp_kmeans_options kmeans = lp_kmeans_defaults(options->centres);
    kmeans.restarts = options->restarts;
    lp_clusters clusters;
    LP_TRY(lp_kmeans(ctx, &scratch, x, &kmeans, &clusters));
    LP_TRY(lp_store_put(ctx, store, "distances.centres", &clusters.centres));
    return lp_features_learn_scale(ctx, pool, options, store);
}

static void record(void *out, lp_scanner *scanner, size_t first) {
    const size_t centres = scanner->targets->rows.count;
    for (size_t i = 0; i < scanner->queries.count; i++) {
        const float *squared = lp_scanner_distances(scanner, i);
        /* A root magnifies the error bound of a distance near zero. */
        const float near = 100 * scanner->error_bound[i];
        for (size_t c = 0; c < centres; c++)
            lp_float_row(out, first + i)[c] =
                sqrtf(squared[c] > near ? squared[c] : lp_scanner_exact(scanner, i, c));
    }
}

static lp_status apply(lp_context *ctx, lp_arena *arena, const lp_store *store,
                       const lp_feature_input *input, lp_matrix *out) {
    const lp_matrix *x = &input->x;
    lp_matrix centres;
    LP_TRY(lp_store_get(ctx, store, "distances.centres", LP_FLOAT, LP_ANY, x->columns, &centres));
    LP_TRY(lp_matrix_new(ctx, arena, LP_FLOAT, x->rows, centres.rows, out));
    const lp_rows queries = lp_all_rows(x), targets = lp_all_rows(&centres);
    return lp_scan(ctx, &queries, &targets, record, out);
}

const lp_feature_method lp_features_distances = {
    .choice = {"distances", "the distance to each of some KMeans centres"},
    .learn = learn,
    .apply = apply};
