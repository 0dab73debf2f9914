/* The estimates and tests that methods are compared by. */
#pragma once

#include "base/memory.h"

/* A mean, its 95% interval from Student's t, and the two-sided p of its being 0. The mean is NaN
 * without values, and the rest are without two. */
typedef struct lp_estimate {
    size_t count;
    double mean, low, high, p;
} lp_estimate;

/* Leaves NaNs out, by moving the other values up. The interval is cut off at `least` and 1. */
lp_estimate lp_estimate_mean(double *values, size_t count, double least);

/* Of `values[at]`, where the largest has rank 1 and equal ones share the mean of their ranks. */
double lp_rank(const double *values, size_t count, size_t at);
/* Whether two scores differ by no more than rounding. */
bool lp_scores_tie(double a, double b);

/* The exact two-sided p of Wilcoxon's signed-rank test. Zeros are left out. */
lp_status lp_signed_rank_test(lp_context *ctx, const double *differences, size_t count, double *p);
/* Holm's (1979) correction of `p[at]` for all the tests that are not NaN. */
double lp_holm(const double *p, size_t count, size_t at);
