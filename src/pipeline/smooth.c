#include "pipeline/smooth.h"

#include "features/pca.h"

#include <math.h>

enum { COLUMNS = 48 };

static const float own_weight = 0.5F;

size_t lp_smoothing_steps(const lp_graph *graph, size_t questions, double factor) {
    const double steps = 0.7 * sqrt((double)graph->nodes / (double)questions);
    /* Powers of two, so that a few more answers need no new walk. */
    return (size_t)ceil(factor * exp2(round(log2(steps))));
}

lp_status lp_smooth(lp_context *ctx, lp_arena *arena, const lp_graph *graph, const lp_matrix *x,
                    size_t steps, lp_matrix *space) {
    LP_SCRATCH(scratch);
    const lp_rows rows = lp_all_rows(x);
    lp_projection projection;
    lp_matrix own, walked;
    LP_TRY(lp_pca(ctx, &scratch, &rows, COLUMNS, &projection));
    LP_TRY(lp_project(ctx, &scratch, &projection, &rows, &own));
    const size_t columns = own.columns;
    float variance = 0;
    for (size_t j = 0; j < columns; j++)
        variance += projection.variances[j];
    const float factor = isnormal(variance) ? own_weight / sqrtf(variance) : 0;
    LP_TRY(lp_graph_values_new(ctx, &scratch, graph, columns, &walked));
    lp_rows_load(lp_kernels_pick(), &(lp_rows){own, graph->row_of, graph->nodes}, NULL,
                 walked.values, walked.columns);
    LP_TRY(lp_graph_walk(ctx, graph, steps, &walked));
    LP_TRY(lp_matrix_new(ctx, arena, LP_FLOAT, x->rows, 2 * columns, space));
#pragma omp parallel for num_threads(ctx->threads)
    for (size_t row = 0; row < x->rows; row++) {
        float *line = lp_float_row(space, row);
        for (size_t j = 0; j < columns; j++) {
            line[j] = lp_float_row(&walked, (size_t)graph->node_of[row])[j];
            line[columns + j] = factor * lp_float_row(&own, row)[j];
        }
        lp_make_unit(line, columns);
    }
    return LP_OK;
}
