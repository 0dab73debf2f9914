/* All that can be known about a pool without labels. Many selections and fits share it, and what
 * only some of them need is made when it is first asked for. */
#pragma once

#include "features/features.h"
#include "graph/graph.h"
#include "kmeans/kmeans.h"

/* The rows that a selection asks about. */
typedef struct lp_selection {
    int32_t *rows;
    size_t count;
    lp_clusters clusters; /* If the method has any: row i stands for cluster i. */
} lp_selection;

/* A selection that fit after fit will ask for, and what it was made from. */
typedef struct lp_remembered {
    lp_arena arena;
    const struct lp_selector *method;
    uint32_t seed;
    lp_options options;
    lp_selection selection;
} lp_remembered;

struct lp_prepared {
    lp_arena arena;
    const lp_data *data; /* Only its values may be read. */
    lp_store store;      /* What the features learned. */
    lp_matrix features, test_features;
    lp_graph graph; /* Has no nodes until it is built. */
    lp_arena space_arena;
    lp_matrix space;           /* The last smoothed features... */
    size_t space_steps;        /* ...and how far they were walked; 0 if there are none. */
    lp_remembered last, grown; /* The last made from scratch, and the last around given rows. */
    double feature_seconds, graph_seconds;
};

LP_DEFINE_RELEASE(lp_prepared)

/* Whether one preparation serves both. */
bool lp_options_share_features(const lp_options *a, const lp_options *b);

/* The features of the data's test set, which it must have. */
lp_status lp_prepared_test(lp_context *ctx, lp_prepared *prepared, const lp_matrix **features);

lp_status lp_prepared_graph(lp_context *ctx, lp_prepared *prepared, const lp_graph **graph);

/* Where rows are clustered when there are `questions` of them to ask about: the features, smoothed
 * over the graph if the options say so. The result lasts until the next call. */
lp_status lp_prepared_space(lp_context *ctx, lp_prepared *prepared, const lp_options *options,
                            size_t questions, const lp_matrix **space);
