#include "propagate/propagate.h"

/* With a graph, an answer does not cross a gap in its cluster. */
static lp_status inherit(lp_context *ctx, lp_arena *arena, const lp_seeds *seeds,
                         lp_spread *spread) {
    LP_UNUSED(arena);
    const lp_graph *graph = seeds->graph;
    LP_SCRATCH(scratch);
    bool *reached = NULL;
    if (graph)
        LP_TRY(lp_reached_parts(ctx, &scratch, seeds, &reached));
    spread->groups = seeds->clusters;
    for (size_t row = 0; row < seeds->rows; row++) {
        const bool cut_off = graph && !reached[graph->part_of[graph->node_of[row]]];
        spread->group_of[row] = cut_off ? -1 : seeds->cluster_of[row];
        spread->labels[row] = cut_off ? LP_NO_CLASS : seeds->cluster_class[seeds->cluster_of[row]];
        spread->remoteness[row] = seeds->squared[row];
    }
    return LP_OK;
}

const lp_propagator lp_propagator_cluster = {
    .choice = {"cluster", "each row takes its cluster's answer"},
    .needs_clusters = true,
    .spread = inherit};
