/* Methods compared across data sets, as Demšar (2006) advises: by their mean ranks, and each with
 * the first by the signed-rank test. */
#pragma once

#include "experiment/sweep/costs.h"

/* A method at one budget, on the data sets where every method has a mean. */
typedef struct lp_ranking {
    double rank;               /* NaN if there are none. */
    size_t wins, ties, losses; /* Of the first method against this one. */
    double p, p_holm;          /* NaN for the first. The correction is for the other methods. */
} lp_ranking;

typedef struct lp_findings {
    const lp_sweep *sweep;
    lp_costs *costs;      /* For each data set. */
    lp_ranking *rankings; /* For each method, at each step. */
    double *ranks;        /* For each method, the mean of those. */
} lp_findings;

/* All that a finished sweep says. */
lp_status lp_findings_make(lp_context *ctx, lp_arena *arena, const lp_sweep *sweep,
                           lp_findings *findings);

static inline lp_ranking *lp_ranking_at(const lp_findings *findings, size_t method, size_t step) {
    return &findings->rankings[method * findings->sweep->design.step_count + step];
}
