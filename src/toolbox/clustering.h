/* A clustering job: features, a partition, the labels that its clusters stand for, and scores. */
#pragma once

#include "metrics/tally.h"
#include "model/model.h"
#include "model/prepared.h"
#include "toolbox/methods/method.h"

struct lp_clustering {
    lp_arena arena;
    lp_prepared *prepared, *owned; /* The second is NULL if the preparation is the caller's. */
    const lp_clusterer *method;
    lp_cluster_options options;
    lp_partition partition;
    lp_store rule;     /* What the method stored. */
    lp_matrix centres; /* As floats in the features' space; may have no rows. */
    /* NULL without labels. For each cluster, its class of the data or -1: one to one, and with
     * those that this leaves over given their commonest class. */
    int32_t *partners, *class_of;

    /* lp_clustering_judge fills the rest. */
    lp_agreement agreement;
    lp_separation separation;
    double sampled_silhouette; /* NaN unless asked for. */
    int32_t *test_assignments; /* If the test set was judged... */
    lp_tally test;             /* ...and how often their labels are right. */
};

LP_DEFINE_RELEASE(lp_clustering)

/* The main job's preparation with these features and, if not 0, centres. */
lp_status lp_prepare_features(lp_context *ctx, const lp_data *data, const char *features,
                              size_t centres, lp_prepared **prepared);
/* Whether the features are the data's own columns. */
bool lp_prepared_is_raw(const lp_prepared *prepared);

/* lp_cluster on a preparation, which must outlive the result. */
lp_status lp_cluster_prepared(lp_context *ctx, lp_prepared *prepared,
                              const lp_cluster_options *options, lp_clustering **clustering);

typedef enum lp_depth {
    LP_QUICK_SCORES,
    LP_SAMPLED_PAIRS, /* Every pair if the rows are few; else a sample's silhouette. */
    LP_EVERY_PAIR
} lp_depth;

/* Scores the clustered rows or, with `held_out`, the data's test set. */
lp_status lp_clustering_judge(lp_context *ctx, lp_clustering *clustering, bool held_out,
                              lp_depth depth);

static inline bool lp_is_anomaly(const lp_partition *partition, size_t row) {
    return partition->densities && partition->densities[row] < partition->least_density;
}
