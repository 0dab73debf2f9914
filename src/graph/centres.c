#include "graph/centres.h"

#include "cluster/kmeans.h"
#include "kernels/rows.h"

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
