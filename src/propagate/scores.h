/* What the methods on the graph share: a line of scores for each node, a score for each class. */
#pragma once

#include "propagate/propagate.h"

typedef struct lp_scores {
    lp_matrix values;
    bool *answered; /* For each node. */
    int32_t *rows;  /* The answered ones... */
    size_t count;
    float *counts; /* ...and how many of them each node has. */
} lp_scores;

/* An answered node's scores are its answers' shares; the others' are zero. */
lp_status lp_scores_new(lp_context *ctx, lp_arena *arena, const lp_seeds *seeds, lp_scores *scores);
/* Puts the answered nodes' scores back to that. */
void lp_scores_clamp(const lp_seeds *seeds, lp_scores *scores);

/* Gives each row the best class of its node, unless its part of the graph has no answer. Within
 * each class, the rows with the narrowest lead are the remotest. */
lp_status lp_scores_decide(lp_context *ctx, const lp_seeds *seeds, const lp_scores *scores,
                           lp_spread *spread);
