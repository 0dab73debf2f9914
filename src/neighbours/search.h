/* Exact nearest neighbours by whichever way suits the data: a tree, or every pair. */
#pragma once

#include "neighbours/nearest.h"

/* `k` is at most the number of targets. A query that is a target too finds itself. */
lp_status lp_neighbours_search(lp_context *ctx, lp_arena *arena, const lp_matrix *queries,
                               const lp_matrix *targets, size_t k, lp_neighbours *neighbours);
