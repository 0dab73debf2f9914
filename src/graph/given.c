#include "graph/graph.h"

#include "base/sets.h"

#include <math.h>

/* So that no degree overflows, and no edge's share of one rounds to nothing. */
static const float least_weight = 1e-12F;

static void add_step(lp_graph *graph, size_t *next, int32_t from, int32_t to, float weight) {
    graph->ends[next[from]] = to;
    graph->transitions[next[from]++] = weight;
    graph->degrees[from] += weight;
}

lp_status lp_graph_of_edges(lp_context *ctx, lp_arena *arena, const lp_edges *edges, size_t rows,
                            lp_graph *graph) {
    const lp_edge *end = edges->at + edges->count;
    *graph = (lp_graph){.rows = rows, .nodes = rows};
    LP_SCRATCH(scratch);
    size_t *next;
    LP_NEW(ctx, &scratch, next, rows);
    LP_NEW(ctx, arena, graph->row_of, rows);
    LP_NEW(ctx, arena, graph->starts, rows + 1);
    LP_NEW(ctx, arena, graph->degrees, rows);
    LP_NEW(ctx, arena, graph->spacing, rows);
    LP_TRY(lp_sets_new(ctx, arena, rows, &graph->part_of));
    graph->node_of = graph->row_of;
    float heaviest = 0;
    for (const lp_edge *e = edges->at; e < end; e++) {
        next[e->source]++;
        next[e->target]++;
        heaviest = fmaxf(heaviest, e->weight);
    }
    for (size_t node = 0; node < rows; node++) {
        graph->row_of[node] = (int32_t)node;
        graph->starts[node + 1] = graph->starts[node] + lp_max(next[node], 1);
        next[node] = graph->starts[node];
    }
    LP_NEW(ctx, arena, graph->ends, graph->starts[rows]);
    LP_NEW(ctx, arena, graph->transitions, graph->starts[rows]);
    for (const lp_edge *e = edges->at; e < end; e++) {
        const float weight = fmaxf(e->weight / heaviest, least_weight);
        add_step(graph, next, e->source, e->target, weight);
        add_step(graph, next, e->target, e->source, weight);
        lp_sets_join(graph->part_of, e->source, e->target);
    }
    for (size_t node = 0; node < rows; node++) {
        /* Well-linked nodes count as closely spaced. A lone one gets a loop, for a walk to stay. */
        graph->spacing[node] = 1 / (1 + graph->degrees[node]);
        if (next[node] == graph->starts[node])
            add_step(graph, next, (int32_t)node, (int32_t)node, 1);
        for (size_t e = graph->starts[node]; e < graph->starts[node + 1]; e++)
            graph->transitions[e] /= graph->degrees[node];
    }
    graph->parts = lp_sets_number(graph->part_of, rows);
    return LP_OK;
}
