/* The members of a question: the rows that start with its answer when answers are propagated. They
 * are its cluster if the propagation has clusters, and otherwise the rows to which it is nearest.
 */
#pragma once

#include "answers/answers.h"
#include "base/groups.h"
#include "model/workspace.h"

typedef struct lp_members {
    const int32_t *questions; /* The row of each cluster's. */
    size_t count;
    const int32_t *cluster_of; /* For each row. */
    const float *squared;      /* Each row's squared distance to the middle of its cluster. */
    lp_groups groups;
    bool grown; /* The clusters were grown around the questions, and may reach across gaps. */
} lp_members;

/* For all the questions that train, of which there may be none. */
lp_status lp_members_find(lp_context *ctx, lp_arena *arena, lp_workspace *work,
                          const lp_options *options, const lp_answers *answers,
                          lp_members *members);
/* The cluster that `row` is the question of, or -1. */
int32_t lp_members_cluster(const lp_members *members, size_t row);
/* Up to `limit` of a cluster's rows, without its question, evenly from its centre to its edge. */
lp_status lp_members_sample(lp_context *ctx, const lp_members *members, size_t cluster,
                            size_t limit, int32_t *sample, size_t *count);
/* The tutorial's representatives: the row nearest each centre, which may lie in another cluster. */
lp_status lp_nearest_to_centres(lp_context *ctx, lp_workspace *work, const lp_options *options,
                                const lp_clusters *clusters, int32_t *rows);
