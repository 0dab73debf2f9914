/* Near-duplicates are each other's only neighbours, and would cut the graph into islands. */
#pragma once

#include "graph/graph.h"

/* If many nodes lie in clumps, makes `kept` the rows of the nodes that remain when each clump keeps
 * one. Otherwise leaves it as it is. */
lp_status lp_graph_thin(lp_context *ctx, lp_arena *arena, const lp_graph *graph, lp_rows *kept);
