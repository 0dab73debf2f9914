/* What a finished sweep says of one data set: scores with their intervals, and the cost of reaching
 * a target.
 *
 * A cost is an interval of another kind: a single value where the curves tell it, and else open
 * towards 0 or infinity, since nothing is extrapolated. */
#pragma once

#include "experiment/sweep/statistics.h"
#include "experiment/sweep/sweep.h"
#include "metrics/tally.h"

typedef struct lp_point {
    const lp_setup *setup;
    double answers;
    lp_estimate score; /* Counts nothing where a foreign method has no trials. */
    lp_interval worth; /* Random labels that one answer replaces, at this score. */
} lp_point;

typedef struct lp_curve {
    lp_point *points; /* For each step. */
    size_t count;
    double ceiling;     /* NaN if there is none. */
    lp_interval needed; /* Answers, to reach the target. */
    size_t budget;      /* The first that reached it; 0 if none did. */
    lp_interval worth;  /* At the target. */
} lp_curve;

typedef struct lp_difference {
    const lp_setup *setup, *other; /* Of two methods, at the same step; seed is paired with seed. */
    lp_estimate estimate;
    double p_holm; /* Corrected for the other pairs at this step. */
} lp_difference;

typedef struct lp_costs {
    const lp_sweep_subject *subject;
    double ceiling; /* The highest of the methods'; NaN without a test set. */
    double largest; /* The score of always naming the largest class. */
    double target;
    lp_curve *curves; /* For each method. */
    lp_difference *differences;
    size_t difference_count;
} lp_costs;

lp_status lp_costs_find(lp_context *ctx, lp_arena *arena, const lp_sweep *sweep, size_t subject,
                        lp_costs *costs);

/* The answers at which the curve first reaches a score, interpolated on a log axis. If it does,
 * `*budget` becomes the one at which it has. */
lp_interval lp_curve_needs(const lp_curve *curve, double score, size_t *budget);
