/* The members of a question: the rows that start with its answer when answers are propagated. They
 * are its cluster if the propagation has clusters, and otherwise the rows to which it is nearest.
 */
#pragma once

#include "base/groups.h"
#include "select/select.h"

typedef struct lp_members {
    const int32_t *questions; /* The row of each cluster's. */
    size_t count;
    int32_t *cluster_of; /* For each row. */
    float *squared;      /* Each row's squared distance to the middle of its cluster. */
    lp_groups members;
} lp_members;

/* For all the questions that train, of which there may be none. The result may point into
 * `prepared`, until its next selection. */
lp_status lp_members_find(lp_context *ctx, lp_arena *arena, lp_prepared *prepared,
                          const lp_options *options, const lp_answers *answers,
                          lp_members *members);

/* The cluster that `row` is the question of, or -1. */
int32_t lp_members_cluster(const lp_members *members, size_t row);

/* Up to `limit` of a cluster's rows, without its question, evenly from its centre to its edge. */
lp_status lp_members_sample(lp_context *ctx, const lp_members *members, size_t cluster,
                            size_t limit, int32_t *sample, size_t *count);

/* Appends an open question for each of a few parts of the cluster that `row` is the question of. */
lp_status lp_select_parts(lp_context *ctx, lp_prepared *prepared, const lp_options *options,
                          size_t row, lp_answers *answers);
