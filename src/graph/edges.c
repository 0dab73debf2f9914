#include "graph/edges.h"

#include "base/sets.h"

#include <math.h>

/* A node's farthest neighbour weighs exp(-sharpness). */
static const float sharpness = 3;

/* Strikes the node off its own list, and turns the squared distances into weights. A node that has
 * no neighbour keeps a loop, so that a walk can stay there. */
static void weigh(lp_neighbours *neighbours, size_t node, float *spacing) {
    int32_t *index = neighbours->index + node * neighbours->k;
    float *weights = neighbours->squared + node * neighbours->k;
    size_t count = 0;
    for (size_t i = 0; i < neighbours->k && count + 1 < neighbours->k; i++)
        if (index[i] >= 0 && (size_t)index[i] != node) {
            index[count] = index[i];
            weights[count++] = fmaxf(weights[i], 0);
        }
    for (size_t i = 0; i < count; i++) {
        *spacing += sqrtf(weights[i]) / (float)count;
        weights[i] =
            expf(weights[count - 1] > 0 ? -sharpness * weights[i] / weights[count - 1] : 0);
    }
    if (!count) {
        index[count] = (int32_t)node;
        weights[count++] = 1;
    }
    for (; count < neighbours->k; count++)
        index[count] = -1;
}

/* The weight that `from` gives `to`; 0 if it is no neighbour. */
static float weight(const lp_neighbours *neighbours, int32_t from, size_t to) {
    const size_t first = (size_t)from * neighbours->k;
    float found = 0;
    for (size_t at = first; at < first + neighbours->k; at++)
        found += neighbours->index[at] == (int32_t)to ? neighbours->squared[at] : 0;
    return found;
}

static void add_edge(lp_graph *graph, size_t *next, size_t from, size_t to, float value) {
    graph->ends[next[from]] = (int32_t)to;
    graph->transitions[next[from]++] = value;
    graph->degrees[from] += value;
    lp_sets_join(graph->part_of, (int32_t)from, (int32_t)to);
}

lp_status lp_edges_build(lp_context *ctx, lp_arena *arena, lp_neighbours *neighbours,
                         lp_graph *graph) {
    const size_t nodes = graph->nodes, k = neighbours->k;
    const int32_t *index = neighbours->index;
    LP_SCRATCH(scratch);
    float *back;
    LP_NEW_GRID(ctx, &scratch, back, nodes, k);
    LP_NEW(ctx, arena, graph->starts, nodes + 2);
    LP_NEW(ctx, arena, graph->degrees, nodes);
    LP_NEW(ctx, arena, graph->spacing, nodes);
    LP_TRY(lp_sets_new(ctx, arena, nodes, &graph->part_of));
#pragma omp parallel num_threads(ctx->threads)
    {
#pragma omp for
        for (size_t node = 0; node < nodes; node++)
            weigh(neighbours, node, &graph->spacing[node]);
#pragma omp for
        for (size_t node = 0; node < nodes; node++)
            for (size_t at = node * k; index[at] >= 0; at++)
                back[at] = weight(neighbours, index[at], node);
    }

    /* As in lp_groups_build, the starts are kept one place late until filling puts them right. */
    size_t *next = graph->starts + 1;
    for (size_t node = 0; node < nodes; node++)
        for (size_t at = node * k; index[at] >= 0; at++) {
            next[node + 1]++;
            next[index[at] + 1] += back[at] == 0;
        }
    for (size_t node = 0; node < nodes; node++)
        next[node + 1] += next[node];
    LP_NEW(ctx, arena, graph->ends, next[nodes]);
    LP_NEW(ctx, arena, graph->transitions, next[nodes]);
    for (size_t node = 0; node < nodes; node++)
        for (size_t at = node * k; index[at] >= 0; at++) {
            add_edge(graph, next, node, (size_t)index[at], neighbours->squared[at] + back[at]);
            if (back[at] == 0)
                add_edge(graph, next, (size_t)index[at], node, neighbours->squared[at]);
        }
    for (size_t node = 0; node < nodes; node++)
        for (size_t e = graph->starts[node]; e < graph->starts[node + 1]; e++)
            graph->transitions[e] /= graph->degrees[node];
    graph->parts = lp_sets_number(graph->part_of, nodes);
    return LP_OK;
}
