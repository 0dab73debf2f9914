/* What one thread derives from a preparation, and keeps because selection after selection and fit
 * after fit ask for it again. Each result lasts until its function is called with other arguments.
 */
#pragma once

#include "kmeans/kmeans.h"
#include "model/prepared.h"

/* Clusters, and all that they depend on. */
typedef struct lp_kept_clusters {
    lp_arena arena;
    uint32_t seed;
    double smoothing;
    size_t later;
    const lp_view *view;
    lp_kmeans_options kmeans; /* Has no clusters until they are made. */
    lp_clusters clusters;
} lp_kept_clusters;

/* All zero but for `prepared` is ready for use. */
typedef struct lp_workspace {
    const lp_prepared *prepared;
    lp_arena arena, space_arena;
    lp_graph graph; /* If the preparation has none. */
    lp_views test_views;
    lp_matrix space;
    size_t space_steps; /* How far `space` was walked; 0 if there is none. */
    lp_kept_clusters free, anchored;
} lp_workspace;

/* Declares a workspace that is cleared at the end of the enclosing scope. */
#define LP_WORKSPACE(name, of) LP_AUTO(lp_workspace_clear) lp_workspace name = {.prepared = (of)}

void lp_workspace_clear(lp_workspace *work);
lp_status lp_workspace_graph(lp_context *ctx, lp_workspace *work, const lp_graph **graph);
/* The features of the data's test set, which it must have. */
lp_status lp_workspace_test(lp_context *ctx, lp_workspace *work, const lp_views **views);
/* Where rows are clustered when there are `questions` of them to ask about: the features, smoothed
 * over the graph if the options say so. */
lp_status lp_workspace_space(lp_context *ctx, lp_workspace *work, const lp_options *options,
                             size_t questions, const lp_matrix **space);

typedef struct lp_clustering_plan {
    const int32_t *anchors; /* A cluster is grown around each. */
    size_t anchor_count;
    size_t more;         /* Free clusters. */
    size_t later;        /* Questions that will join these, and so count for the space. */
    const lp_view *view; /* NULL, or what to cluster in place of the space. */
} lp_clustering_plan;

/* KMeans in that space. */
lp_status lp_workspace_clusters(lp_context *ctx, lp_workspace *work, const lp_options *options,
                                const lp_clustering_plan *plan, const lp_clusters **clusters);
