/* The neighbour graph, as the steps of a random walk.
 *
 * Its nodes are rows, but not always all of them. Duplicates and near-duplicates would be each
 * other's only neighbours, so they share a node; and a very large pool is sampled, each other row
 * sharing the node nearest to it. Nodes are numbered so that neighbours lie close in memory. */
#pragma once

#include "base/matrix.h"
#include "dataset/edges.h"

typedef struct lp_graph {
    size_t rows, nodes;
    int32_t *node_of; /* For each row. */
    int32_t *row_of;  /* For each node. */

    /* Node i's edges are starts[i] up to starts[i + 1]. The weights are symmetric; an edge's
     * `transitions` is its weight over its node's degree, so a node's add up to 1. */
    size_t *starts;
    int32_t *ends;
    float *transitions;
    float *degrees;
    float *spacing; /* Each node's mean distance to its nearest neighbours. */

    int32_t *part_of; /* Each node's connected component. */
    size_t parts;
} lp_graph;

/* ---- build.c ---- */

enum { LP_USUAL_NEIGHBOURS = 10 };

/* Links each node to its `k` nearest. Depends on the rows alone, not on the context's seed. */
lp_status lp_graph_build(lp_context *ctx, lp_arena *arena, const lp_matrix *x, size_t k,
                         lp_graph *graph);

/* ---- given.c ---- */

/* The graph that has just these edges, and a node for each row, of the same number. */
lp_status lp_graph_of_edges(lp_context *ctx, lp_arena *arena, const lp_edges *edges, size_t rows,
                            lp_graph *graph);

/* ---- walk.c ---- */

/* A zeroed row for each node, of at least `columns` floats: the functions below need padding. */
lp_status lp_graph_values_new(lp_context *ctx, lp_arena *arena, const lp_graph *graph,
                              size_t columns, lp_matrix *values);

/* `steps` times over, replaces each node's row by the weighted mean of its neighbours'. */
lp_status lp_graph_walk(lp_context *ctx, const lp_graph *graph, size_t steps, lp_matrix *values);
/* The same, but nodes that are `fixed`, which may be NULL, keep their rows. */
lp_status lp_graph_diffuse(lp_context *ctx, const lp_graph *graph, size_t steps, const bool *fixed,
                           lp_matrix *values);

/* The share of the transition weights that lies between different labels, from a sample. Of
 * `labels`, which has one for each row, only the nodes' own are read. */
double lp_graph_cut(const lp_graph *graph, const int32_t *labels);

/* Replaces b by the u that solves u = b + follow P u, where P is one step. Nodes that are `fixed`,
 * which may be NULL, keep u = b instead. With `follow` at 1, a component without a fixed node needs
 * b to add up to zero under the degrees, and then so does u. */
lp_status lp_graph_solve(lp_context *ctx, const lp_graph *graph, float follow, const bool *fixed,
                         lp_matrix *values);
