/* Prediction by a vote of the nearest stored rows: k nearest neighbours, and the rule by which most
 * clustering methods place new rows. */
#pragma once

#include "base/settings.h"
#include "classify/classify.h"

/* It is stored as a line of doubles. */
typedef struct lp_vote_rule {
    double voters;
    double by_nearness;  /* If not 0, a vote weighs one over its squared distance. */
    double margin;       /* If not 0, only rows within this of the nearest one's distance vote. */
    double has_noise;    /* If not 0, the last class is for rows that... */
    double max_distance; /* ...are farther than this, unless it is 0, from all stored rows. */
} lp_vote_rule;

/* `classes` has one for each of the rows, which may be none if the rule has noise. */
lp_status lp_vote_save(lp_context *ctx, const lp_rows *rows, const int32_t *classes,
                       lp_vote_rule rule, lp_store *store);

/* What `predict` may change about a stored rule; 0 leaves it. */
typedef struct lp_vote_options {
    size_t neighbors;
    double max_distance;
} lp_vote_options;

extern const lp_setting lp_vote_settings[]; /* Describes lp_vote_options. */

lp_status lp_vote_adjust(lp_context *ctx, lp_store *store, const lp_vote_options *options);
