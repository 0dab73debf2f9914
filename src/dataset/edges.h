/* A graph over a data set's rows that came with it. */
#pragma once

#include "base/matrix.h"

typedef struct lp_edge {
    int32_t source, target;
    float weight; /* Above 0. */
} lp_edge;

/* They have no direction, and a pair of rows has one at most. */
typedef struct lp_edges {
    lp_edge *at; /* NULL if no graph was given. */
    size_t count;
} lp_edges;

/* Brings any list into that form, in place: it is sorted, an edge that recurs keeps its greatest
 * weight, and those without weight or from a row to itself go. */
void lp_edges_tidy(lp_edges *edges);
/* Those between the chosen rows, by the rows' new numbers. */
lp_status lp_edges_subset(lp_context *ctx, lp_arena *arena, const lp_edges *edges,
                          const lp_rows *chosen, lp_edges *subset);
uint64_t lp_edges_sum(const lp_edges *edges);
