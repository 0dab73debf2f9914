/* Features smoothed over the graph. Rows that a walk connects move together, so that KMeans cuts
 * between classes rather than through them. */
#pragma once

#include "graph/graph.h"

/* At least 1. The fewer the questions, the more rows each must stand for, and the longer the walk.
 */
size_t lp_smoothing_steps(const lp_graph *graph, size_t questions, double factor);

/* Each row's smoothed features, followed by a fainter copy of its own. */
lp_status lp_smooth(lp_context *ctx, lp_arena *arena, const lp_graph *graph, const lp_matrix *x,
                    size_t steps, lp_matrix *space);
