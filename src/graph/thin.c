#include "graph/thin.h"

enum { FEWEST_NODES = 400, FEWEST_ISLANDS = 50, LARGEST_ISLAND = 100, SAMPLE = 1000 };

/* A node is in a clump if a walk of two steps is this likely to end among its own neighbours. */
static const float clumped = 0.9F;
/* The share of the nodes that must be in clumps or on islands. */
static const double worth_thinning = 0.25;

typedef struct survey {
    const lp_graph *graph;
    size_t *part_sizes;
    size_t *neighbour_of; /* The last node looked at, plus 1, that each node is a neighbour of. */
} survey;

static bool on_island(const survey *s, size_t node) {
    return s->graph->parts >= FEWEST_ISLANDS &&
           s->part_sizes[s->graph->part_of[node]] <= LARGEST_ISLAND;
}

static bool in_clump(const survey *s, size_t node) {
    const lp_graph *graph = s->graph;
    s->neighbour_of[node] = node + 1;
    for (size_t e = graph->starts[node]; e < graph->starts[node + 1]; e++)
        s->neighbour_of[graph->ends[e]] = node + 1;
    float stay = 0;
    for (size_t e = graph->starts[node]; e < graph->starts[node + 1]; e++)
        for (size_t f = graph->starts[graph->ends[e]]; f < graph->starts[graph->ends[e] + 1]; f++)
            stay += s->neighbour_of[graph->ends[f]] == node + 1
                        ? graph->transitions[e] * graph->transitions[f]
                        : 0;
    return stay >= clumped;
}

static bool needs_thinning(const survey *s) {
    const size_t nodes = s->graph->nodes;
    size_t seen = 0, found = 0;
    for (size_t node = 0; node < nodes; node += lp_ceil_div(nodes, SAMPLE), seen++)
        found += on_island(s, node) || in_clump(s, node);
    return nodes >= FEWEST_NODES && (double)found >= worth_thinning * (double)seen;
}

static void drop_close_neighbours(const lp_graph *graph, size_t node, bool *dropped) {
    const float typical = 1 / (float)(graph->starts[node + 1] - graph->starts[node]);
    for (size_t e = graph->starts[node]; e < graph->starts[node + 1]; e++)
        dropped[graph->ends[e]] |= graph->transitions[e] >= typical / 2;
}

lp_status lp_graph_thin(lp_context *ctx, lp_arena *arena, const lp_graph *graph, lp_rows *kept) {
    LP_SCRATCH(scratch);
    survey s = {.graph = graph};
    LP_NEW(ctx, &scratch, s.part_sizes, graph->parts);
    LP_NEW(ctx, &scratch, s.neighbour_of, graph->nodes);
    for (size_t node = 0; node < graph->nodes; node++)
        s.part_sizes[graph->part_of[node]]++;
    if (!needs_thinning(&s))
        return LP_OK;

    bool *dropped, *island_kept;
    int32_t *rows;
    LP_NEW(ctx, &scratch, dropped, graph->nodes);
    LP_NEW(ctx, &scratch, island_kept, graph->parts);
    LP_NEW(ctx, arena, rows, graph->nodes);
    *kept = (lp_rows){kept->matrix, rows, 0};
    for (size_t node = 0; node < graph->nodes; node++) {
        if (dropped[node] || island_kept[graph->part_of[node]])
            continue;
        rows[kept->count++] = graph->row_of[node];
        island_kept[graph->part_of[node]] = on_island(&s, node);
        if (in_clump(&s, node))
            drop_close_neighbours(graph, node, dropped);
    }
    return LP_OK;
}
