#include "model/smooth.h"

#include "features/pca.h"

#include <math.h>
#include <string.h>

static const size_t walked_columns = 32;
static const size_t own_columns = 128;
static const float own_weight = 0.55F;
/* Lifts the fainter directions of the walked features, which tell similar classes apart. */
static const double lift = 0.16;
static const float walked_core = 0.1F;
static const double pace = 2.5;

size_t lp_smoothing_steps(const lp_graph *graph, size_t questions, double factor) {
    const double steps = pace * cbrt((double)graph->nodes / (double)questions);
    /* In thirds of an octave, so that a few more questions need no new walk. */
    return (size_t)ceil(factor * exp2(round(3 * log2(steps)) / 3));
}

/* The leading components, and the root of their mean squared length. */
static lp_status reduce(lp_context *ctx, lp_arena *arena, const lp_matrix *x, size_t columns,
                        double whitening, lp_matrix *out, float *length) {
    LP_SCRATCH(scratch);
    const lp_rows rows = lp_all_rows(x);
    lp_projection projection;
    LP_TRY(lp_pca(ctx, &scratch, &rows, columns, &projection));
    lp_projection_whiten(&projection, whitening);
    const float variance = lp_projection_variance(&projection);
    *length = isnormal(variance) ? sqrtf(variance) : 1;
    return lp_project(ctx, arena, &projection, &rows, out);
}

lp_status lp_smooth(lp_context *ctx, lp_arena *arena, const lp_graph *graph, const lp_matrix *x,
                    size_t steps, lp_matrix *space) {
    LP_SCRATCH(scratch);
    lp_matrix own, walked, lifted;
    float length, walked_length;
    LP_TRY(reduce(ctx, &scratch, x, own_columns, 0, &own, &length));
    const size_t columns = lp_min(own.columns, walked_columns);
    LP_TRY(lp_graph_values_new(ctx, &scratch, graph, columns, &walked));
    for (size_t node = 0; node < graph->nodes; node++)
        memcpy(lp_row(&walked, node), lp_row(&own, (size_t)graph->row_of[node]),
               columns * sizeof(float));
    LP_TRY(lp_graph_walk(ctx, graph, steps, &walked));
    LP_TRY(reduce(ctx, &scratch, &walked, columns, lift, &lifted, &walked_length));
    LP_TRY(lp_matrix_new(ctx, arena, LP_FLOAT, x->rows, lifted.columns + own.columns, space));
#pragma omp parallel for num_threads(ctx->threads) if (x->rows > 4096)
    for (size_t row = 0; row < x->rows; row++) {
        float *line = lp_float_row(space, row);
        memcpy(line, lp_row(&lifted, (size_t)graph->node_of[row]), lp_row_size(&lifted));
        lp_normalise(line, lifted.columns, walked_core * walked_length * walked_length);
        for (size_t j = 0; j < own.columns; j++)
            line[lifted.columns + j] = own_weight / length * lp_float_row(&own, row)[j];
    }
    return LP_OK;
}
