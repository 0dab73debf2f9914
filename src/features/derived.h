/* Further views of the pool, for the committee's learners, that are made of those it has. */
#pragma once

#include "features/views.h"
#include "graph/graph.h"

/* The method of all of them. It can be neither chosen nor applied. */
extern const lp_feature_method lp_features_derived;

/* Each part of the views that have parts. */
lp_status lp_views_add_parts(lp_context *ctx, lp_arena *arena, lp_views *views);
/* Views averaged over their neighbour graphs, where their methods ask for that. `graph` is the
 * main view's. */
lp_status lp_views_add_averaged(lp_context *ctx, lp_arena *arena, const lp_graph *graph,
                                lp_views *views);
/* A view averaged along given edges, far and then near. */
lp_status lp_views_add_linked(lp_context *ctx, lp_arena *arena, const lp_graph *graph,
                              lp_views *views);

/* The rows after so many lazy steps, each of which goes half way to the neighbours' mean. */
lp_status lp_average_rows(lp_context *ctx, lp_arena *arena, const lp_graph *graph,
                          const lp_matrix *x, size_t steps, lp_matrix *averaged);
