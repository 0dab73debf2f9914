/* The k nearest neighbours of each query. */
#pragma once

#include "neighbours/distance.h"

/* A list of k for each query, nearest first; ties go to the earlier target. */
typedef struct lp_neighbours {
    size_t rows, k;
    int32_t *index; /* Positions among the targets; -1 where none has been found. */
    float *squared;
} lp_neighbours;

lp_status lp_neighbours_new(lp_context *ctx, lp_arena *arena, size_t rows, size_t k,
                            lp_neighbours *neighbours);

/* Puts a target in its place on a query's list, if it is near enough to have one. */
static inline void lp_neighbours_offer(lp_neighbours *neighbours, size_t query, int32_t target,
                                       float squared) {
    int32_t *index = neighbours->index + query * neighbours->k;
    float *listed = neighbours->squared + query * neighbours->k;
    size_t at = neighbours->k;
    for (;
         at && (squared < listed[at - 1] || (squared == listed[at - 1] && target < index[at - 1]));
         at--)
        if (at < neighbours->k) {
            listed[at] = listed[at - 1];
            index[at] = index[at - 1];
        }
    if (at < neighbours->k) {
        listed[at] = squared;
        index[at] = target;
    }
}

/* The squared distance that a target must not exceed to get on a query's list. */
static inline float lp_neighbours_reach(const lp_neighbours *neighbours, size_t query) {
    return neighbours->squared[(query + 1) * neighbours->k - 1];
}

/* Offers a query the targets that the scanner has measured for its query `place`, at their measured
 * distances, with `offset` added to their positions. */
void lp_neighbours_gather(lp_neighbours *neighbours, size_t query, lp_scanner *scanner,
                          size_t place, size_t offset);

/* By measuring every pair. `k` is at most the number of targets. A query that is a target too finds
 * itself. */
lp_status lp_neighbours_exact(lp_context *ctx, lp_arena *arena, const lp_rows *queries,
                              const lp_rows *targets, size_t k, lp_neighbours *neighbours);
