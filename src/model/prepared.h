/* All that is known about a pool without labels or a seed. It never changes, so threads share it.
 */
#pragma once

#include "features/features.h"
#include "graph/graph.h"

struct lp_prepared {
    lp_arena arena;
    const lp_data *data; /* Its labels and ids may not be read. */
    lp_options options;  /* Only those of the features and the graph count. */
    lp_store store;      /* What the features learned. */
    lp_views views;
    lp_matrix features; /* The main view; with given edges, a view averaged along them. */
    lp_graph graph;     /* Has no nodes unless it was asked for. */
    double feature_seconds, graph_seconds;
};

LP_DEFINE_RELEASE(lp_prepared)

/* lp_prepare, for options that are known to be sound. */
lp_status lp_prepared_new(lp_context *ctx, const lp_data *data, const lp_options *options,
                          bool with_graph, lp_prepared **prepared);
/* Whether one preparation serves both. */
bool lp_options_share_features(const lp_options *a, const lp_options *b);
/* The features of the data's test set, which it must have. */
lp_status lp_prepared_test(lp_context *ctx, lp_arena *arena, const lp_prepared *prepared,
                           lp_views *views);
