/* From each node's nearest neighbours to the graph's symmetric, weighted edges. */
#pragma once

#include "graph/graph.h"
#include "neighbours/nearest.h"

/* Fills the graph's edges, degrees, spacing and parts. `neighbours`, in which each node may find
 * itself, is used up. */
lp_status lp_edges_build(lp_context *ctx, lp_arena *arena, lp_neighbours *neighbours,
                         lp_graph *graph);
