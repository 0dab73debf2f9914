#include "kmeans/centres.h"

#include "neighbours/distance.h"

enum { ROWS_PER_CENTRE = 24, ITERATIONS = 4 };

lp_status lp_rough_centres(lp_context *ctx, lp_arena *arena, const lp_rows *rows, size_t count,
                           lp_matrix *centres) {
    LP_SCRATCH(scratch);
    lp_rows chosen, starts;
    lp_matrix sample;
    lp_clusters clusters = {0};
    LP_TRY(lp_rows_sample(ctx, &scratch, rows, count * ROWS_PER_CENTRE, &chosen));
    LP_TRY(lp_rows_sample(ctx, &scratch, &chosen, count, &starts));
    LP_TRY(lp_rows_copy(ctx, &scratch, &chosen, &sample));
    LP_TRY(lp_rows_to_floats(ctx, arena, &starts, NULL, &clusters.centres));
    LP_NEW(ctx, &scratch, clusters.of_row, sample.rows);
    LP_NEW(ctx, &scratch, clusters.squared, sample.rows);
    lp_kmeans_options options = lp_kmeans_defaults(count);
    options.max_iterations = ITERATIONS;
    *centres = clusters.centres;
    return lp_lloyd(ctx, &sample, &options, &clusters);
}

static void join_nearest(void *user, lp_scanner *scanner, size_t first) {
    lp_clusters *clusters = user;
    for (size_t i = 0; i < scanner->queries.count; i++) {
        const int32_t nearest = clusters->of_row[first + i] = lp_scanner_nearest(scanner, i);
        clusters->squared[first + i] = lp_scanner_exact(scanner, i, (size_t)nearest);
    }
}

lp_status lp_kmeans_sampled(lp_context *ctx, lp_arena *arena, const lp_matrix *x, size_t count,
                            const lp_kmeans_options *options, lp_clusters *clusters) {
    const size_t anchors = options->anchor_count;
    LP_SCRATCH(scratch);
    int32_t *rows, *places;
    LP_NEW(ctx, &scratch, rows, anchors + count);
    LP_NEW(ctx, &scratch, places, anchors);
    for (size_t i = 0; i < anchors; i++) {
        rows[i] = options->anchors[i];
        places[i] = (int32_t)i;
    }
    lp_random random = lp_random_seeded(ctx->seed);
    lp_draw_evenly(&random, x->rows, count, rows + anchors);
    lp_matrix sample;
    lp_kmeans_options on_sample = *options;
    on_sample.anchors = places;
    LP_TRY(lp_rows_copy(ctx, &scratch, &(lp_rows){*x, rows, anchors + count}, &sample));
    LP_TRY(lp_kmeans(ctx, arena, &sample, &on_sample, clusters));

    const lp_rows all = lp_all_rows(x), centres = lp_all_rows(&clusters->centres);
    LP_NEW(ctx, arena, clusters->of_row, x->rows);
    LP_NEW(ctx, arena, clusters->squared, x->rows);
    LP_TRY(lp_scan(ctx, &all, &centres, join_nearest, clusters));
    for (size_t i = 0; i < anchors; i++)
        clusters->of_row[rows[i]] = (int32_t)i;
    return LP_OK;
}
