/* What each stage of a finished run was worth, found by training again without it. Nothing here
 * flows back into the run. */
#pragma once

#include "experiment/run.h"

enum { LP_MOST_GAINS = 6, LP_PERCENTILES = 20, LP_MOST_REFITS = 5 };

typedef struct lp_gains {
    /* The run against the rows that judge: the test set, else the pool, else the audited rows. If
     * there are none, all is zero. */
    lp_confusion judged;
    const char *judged_name;

    size_t steps;
    const char *titles[LP_MOST_GAINS];
    double accuracies[LP_MOST_GAINS];

    /* The share of the kept labels that are right, if the pool's labels are known. */
    size_t percentile_count;
    double percentiles[LP_PERCENTILES], kept_right[LP_PERCENTILES];
    /* The accuracy after training on them. */
    size_t refit_count;
    double refit_percentiles[LP_MOST_REFITS], refit_accuracies[LP_MOST_REFITS];
    size_t sample; /* If not zero, a refit trains on about so many rows at most, to be quick. */
} lp_gains;

lp_status lp_gains_measure(lp_context *ctx, lp_arena *arena, const lp_run *run, lp_gains *gains);
