#pragma once

#include "graph/edges.h"

/* The share of the exact nearest nodes of a sample of nodes that are their neighbours in the graph.
 */
static inline lp_status graph_recall(lp_context *ctx, const lp_graph *graph, const lp_matrix *x,
                                     double *recall) {
    LP_SCRATCH(scratch);
    const lp_rows nodes = {*x, graph->row_of, graph->nodes};
    lp_rows sample;
    lp_neighbours exact;
    LP_TRY(lp_rows_sample(ctx, &scratch, &nodes, 2000, &sample));
    LP_TRY(lp_neighbours_exact(ctx, &scratch, &sample, &nodes,
                               lp_min(LP_USUAL_NEIGHBOURS + 1, nodes.count), &exact));
    size_t wanted = 0, found = 0;
    for (size_t at = 0; at < exact.rows * exact.k; at++) {
        const int32_t node = graph->node_of[lp_rows_at(&sample, at / exact.k)];
        wanted += exact.index[at] != node;
        for (size_t e = graph->starts[node]; e < graph->starts[node + 1]; e++)
            found += graph->ends[e] == exact.index[at] && exact.index[at] != node;
    }
    *recall = wanted ? (double)found / (double)wanted : 1;
    return LP_OK;
}
