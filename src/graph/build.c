#include "graph/graph.h"

#include "graph/edges.h"
#include "graph/gaps.h"
#include "graph/lists.h"
#include "graph/thin.h"
#include "neighbours/duplicates.h"

#include <string.h>

enum { PROBES = 8, MOST_NODES = 100000, MOST_THINNINGS = 3 };

static lp_status connect_nodes(lp_context *ctx, lp_arena *packed, lp_arena *edges,
                               const lp_rows *rows, size_t k, lp_lists *lists, lp_graph *graph) {
    LP_TRY(lp_lists_build(ctx, packed, rows, lists));
    graph->nodes = rows->count;
    LP_NEW(ctx, edges, graph->row_of, graph->nodes);
    memcpy(graph->row_of, lists->groups.members, graph->nodes * sizeof *graph->row_of);
    LP_SCRATCH(scratch);
    lp_neighbours neighbours;
    LP_TRY(lp_lists_search(ctx, &scratch, lists,
                           &(lp_rows){rows->matrix, graph->row_of, rows->count},
                           lp_max(lp_min(k, rows->count - 1), 1) + 1, PROBES, &neighbours));
    LP_TRY(lp_cut_at_gaps(ctx, &neighbours));
    return lp_edges_build(ctx, edges, &neighbours, graph);
}

/* Gives each distinct row its own node, or the nearest. */
static lp_status attach_rows(lp_context *ctx, const lp_rows *distinct, const lp_lists *lists,
                             lp_graph *graph) {
    for (size_t row = 0; row < graph->rows; row++)
        graph->node_of[row] = -1;
    for (size_t node = 0; node < graph->nodes; node++)
        graph->node_of[graph->row_of[node]] = (int32_t)node;
    if (graph->nodes == distinct->count)
        return LP_OK;
    LP_SCRATCH(scratch);
    int32_t *others;
    size_t count = 0;
    LP_NEW(ctx, &scratch, others, distinct->count - graph->nodes);
    for (size_t i = 0; i < distinct->count; i++)
        if (graph->node_of[distinct->index[i]] < 0)
            others[count++] = distinct->index[i];
    lp_neighbours nearest;
    LP_TRY(lp_lists_nearest(ctx, &scratch, lists, &(lp_rows){distinct->matrix, others, count},
                            &nearest));
    for (size_t i = 0; i < count; i++)
        graph->node_of[others[i]] = nearest.index[i];
    return LP_OK;
}

lp_status lp_graph_build(lp_context *ctx, lp_arena *arena, const lp_matrix *x, size_t k,
                         lp_graph *graph) {
    LP_SCRATCH(scratch);
    LP_SCRATCH(packed);
    LP_SCRATCH(edges);
    int32_t *first_of;
    lp_rows distinct, rows;
    lp_lists lists;
    LP_TRY(lp_progress(ctx, "linking neighbours", 0));
    LP_TRY(lp_find_duplicates(ctx, &scratch, x, &first_of, &distinct));
    LP_TRY(lp_rows_sample(ctx, &scratch, &distinct, MOST_NODES, &rows));
    for (size_t round = 0;; round++) {
        LP_TRY(connect_nodes(ctx, &packed, &edges, &rows, k, &lists, graph));
        if (round < MOST_THINNINGS)
            LP_TRY(lp_graph_thin(ctx, &scratch, graph, &rows));
        if (rows.count == graph->nodes)
            break;
        lp_arena_clear(&packed);
        lp_arena_clear(&edges);
    }
    lp_arena_adopt(arena, &edges);
    graph->rows = x->rows;
    LP_NEW(ctx, arena, graph->node_of, x->rows);
    LP_TRY(attach_rows(ctx, &distinct, &lists, graph));
    for (size_t row = 0; row < x->rows; row++)
        graph->node_of[row] = graph->node_of[first_of[row]];
    return LP_OK;
}
