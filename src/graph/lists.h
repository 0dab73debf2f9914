/* Approximate nearest neighbours from inverted lists: the targets are clustered by KMeans, and a
 * query is measured against only the few clusters whose centres are nearest to it. */
#pragma once

#include "base/groups.h"
#include "neighbours/nearest.h"

typedef struct lp_lists {
    lp_matrix centres;
    lp_groups groups;   /* The members are rows of the targets' matrix. */
    lp_targets *packed; /* One for each list. */
    size_t longest;
} lp_lists;

lp_status lp_lists_build(lp_context *ctx, lp_arena *arena, const lp_rows *targets, lp_lists *lists);

/* A neighbour's index is its position in `lists->groups.members`. Distances are right to within the
 * distance driver's error bound. */
lp_status lp_lists_search(lp_context *ctx, lp_arena *arena, const lp_lists *lists,
                          const lp_rows *queries, size_t k, size_t probes,
                          lp_neighbours *neighbours);

/* The same for each query's one nearest, which takes fewer probes to find. */
lp_status lp_lists_nearest(lp_context *ctx, lp_arena *arena, const lp_lists *lists,
                           const lp_rows *queries, lp_neighbours *nearest);
