/* Label spreading (Zhou et al., 2004): F = (I - alpha D^-1/2 W D^-1/2)^-1 Y. With F = D^1/2 U that
 * is U = D^-1/2 Y + alpha P U, and a node's scores matter only up to their scale. */
#include "propagate/scores.h"

#include <math.h>

static const float alpha = 0.99F;

static lp_status solve(lp_context *ctx, lp_arena *arena, const lp_seeds *seeds, lp_spread *spread) {
    LP_UNUSED(arena);
    const lp_graph *graph = seeds->graph;
    LP_SCRATCH(scratch);
    lp_scores scores;
    LP_TRY(lp_scores_new(ctx, &scratch, seeds, &scores));
    for (size_t node = 0; node < graph->nodes; node++)
        for (size_t c = 0; c < seeds->classes; c++)
            lp_float_row(&scores.values, node)[c] /= sqrtf(graph->degrees[node]);
    LP_TRY(lp_graph_solve(ctx, graph, alpha, NULL, &scores.values));
    for (size_t node = 0; node < graph->nodes; node++) {
        float *line = lp_float_row(&scores.values, node), total = 0;
        for (size_t c = 0; c < seeds->classes; c++)
            total += fabsf(line[c]);
        for (size_t c = 0; total > 0 && c < seeds->classes; c++)
            line[c] /= total;
    }
    return lp_scores_decide(ctx, seeds, &scores, spread);
}

const lp_propagator lp_propagator_spreading = {
    .choice = {"spreading", "label spreading with alpha 0.99 (Zhou et al.)"},
    .needs_graph = true,
    .spread = solve};
