/* What a finished sweep says: accuracies with their intervals, and the cost of reaching a target.
 */
#pragma once

#include "experiment/sweep.h"
#include "metrics/tally.h"

typedef struct lp_prices {
    double target; /* An accuracy; 0 for nine tenths of the best one, to a whole percent. */
    double seconds_per_label, hourly_rate;
} lp_prices;

/* A mean and its 95% interval from Student's t, which is NaN for a single trial. */
typedef struct lp_estimate {
    double mean, low, high;
} lp_estimate;

/* Costs are intervals of another kind: a single value where the curves tell it, and else open
 * towards 0 or infinity, since nothing is extrapolated. */

typedef struct lp_curve {
    size_t count;
    size_t *setups; /* By rising budget. */
    double *answers, *mean, *low, *high;
    double ceiling;
    const struct lp_curve *baseline; /* Random rows without propagation; NULL if not swept. */
    lp_interval needed;              /* Answers, to reach the target. */
    size_t budget;                   /* The first that reached it; 0 if none did. */
    lp_interval worth;               /* Random labels that one answer replaces there. */
} lp_curve;

typedef struct lp_difference {
    size_t setup, other; /* Of two methods, at the same budget; seed is paired with seed. */
    lp_estimate estimate;
} lp_difference;

typedef struct lp_costs {
    const lp_sweep *sweep;
    lp_prices prices;
    double ceiling;          /* The highest of the methods'; NaN without a test set. */
    lp_estimate *accuracies; /* For each setup... */
    lp_interval *worths;     /* ...and the worth of its answers, at its own accuracy. */
    lp_curve *curves;        /* For each method. */
    lp_difference *differences;
    size_t difference_count;
} lp_costs;

lp_status lp_costs_find(lp_context *ctx, lp_arena *arena, const lp_sweep *sweep, lp_prices prices,
                        lp_costs *costs);

/* The answers at which the curve first reaches an accuracy, interpolated on a log axis. */
lp_interval lp_curve_needs(const lp_curve *curve, double accuracy);
