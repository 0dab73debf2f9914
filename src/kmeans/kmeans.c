#include "kmeans/kmeans.h"

lp_kmeans_options lp_kmeans_defaults(size_t clusters) {
    return (lp_kmeans_options){.start = lp_start_plusplus,
                               .clusters = clusters,
                               .restarts = 1,
                               .max_iterations = 300,
                               .tolerance = 1e-4};
}

static lp_status clusters_new(lp_context *ctx, lp_arena *arena, const lp_matrix *x, size_t count,
                              lp_clusters *clusters) {
    LP_NEW(ctx, arena, clusters->of_row, x->rows);
    LP_NEW(ctx, arena, clusters->squared, x->rows);
    return lp_matrix_new(ctx, arena, LP_FLOAT, count, x->columns, &clusters->centres);
}

static lp_status start_once(lp_context *ctx, const lp_matrix *x, const lp_kmeans_options *options,
                            uint32_t seed, lp_clusters *clusters) {
    lp_random random = lp_random_seeded(seed);
    clusters->centres.rows = lp_min(options->clusters, x->rows);
    LP_TRY(options->start(ctx, x, options, &random, &clusters->centres));
    return lp_lloyd(ctx, x, options, clusters);
}

lp_status lp_kmeans(lp_context *ctx, lp_arena *arena, const lp_matrix *x,
                    const lp_kmeans_options *options, lp_clusters *clusters) {
    const size_t wanted = lp_min(options->clusters, x->rows);
    lp_random seeds = lp_random_seeded(ctx->seed);
    LP_TRY(clusters_new(ctx, arena, x, wanted, clusters));
    LP_TRY(start_once(ctx, x, options, (uint32_t)lp_random_below(&seeds, INT32_MAX), clusters));
    lp_clusters rival = {0};
    if (options->restarts > 1)
        LP_TRY(clusters_new(ctx, arena, x, wanted, &rival));
    for (size_t restart = 1; restart < options->restarts; restart++) {
        LP_TRY(start_once(ctx, x, options, (uint32_t)lp_random_below(&seeds, INT32_MAX), &rival));
        if (rival.inertia < clusters->inertia) {
            const lp_clusters beaten = *clusters;
            *clusters = rival;
            rival = beaten;
        }
    }
    return LP_OK;
}
