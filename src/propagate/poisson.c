/* Poisson learning (Calder, Cook, Thorpe and Slepčev, 2020): the answers, less their mean, are
 * sources in (D - W) U = B. Each part of the graph is a problem of its own. */
#include "propagate/scores.h"

#include <float.h>

static lp_status solve(lp_context *ctx, lp_arena *arena, const lp_seeds *seeds, lp_spread *spread) {
    LP_UNUSED(arena);
    const lp_graph *graph = seeds->graph;
    const size_t classes = seeds->classes;
    LP_SCRATCH(scratch);
    lp_scores scores;
    float *sums, *counts;
    LP_TRY(lp_scores_new(ctx, &scratch, seeds, &scores));
    LP_NEW_GRID(ctx, &scratch, sums, graph->parts, classes);
    LP_NEW(ctx, &scratch, counts, graph->parts);
    for (size_t node = 0; node < graph->nodes; node++) {
        const size_t part = (size_t)graph->part_of[node];
        counts[part] += scores.answered[node] ? 1 : 0;
        for (size_t c = 0; c < classes; c++)
            sums[part * classes + c] += lp_float_row(&scores.values, node)[c];
    }
    for (size_t node = 0; node < graph->nodes; node++) {
        const size_t part = (size_t)graph->part_of[node];
        float *line = lp_float_row(&scores.values, node);
        for (size_t c = 0; scores.answered[node] && c < classes; c++)
            line[c] = (line[c] - sums[part * classes + c] / counts[part]) / graph->degrees[node];
    }
    LP_TRY(lp_graph_solve(ctx, graph, 1, NULL, &scores.values));
    /* A part whose answers all agree has no sources, and takes their class. */
    for (size_t node = 0; node < graph->nodes; node++) {
        const size_t part = (size_t)graph->part_of[node];
        const size_t best = lp_largest(sums + part * classes, classes);
        if (sums[part * classes + best] == counts[part])
            lp_float_row(&scores.values, node)[best] = FLT_MAX;
    }
    return lp_scores_decide(ctx, seeds, &scores, spread);
}

const lp_propagator lp_propagator_poisson = {
    .choice = {"poisson", "Poisson learning (Calder et al.)"},
    .needs_graph = true,
    .spread = solve};
