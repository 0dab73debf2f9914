/* How many of some rows are right. */
#pragma once

#include <math.h>
#include <stddef.h>

typedef struct lp_tally {
    size_t right, count;
} lp_tally;

/* NaN if there are no rows. */
static inline double lp_tally_accuracy(lp_tally tally) {
    return tally.count ? (double)tally.right / (double)tally.count : NAN;
}

typedef struct lp_interval {
    double low, high;
} lp_interval;

/* The 95% interval of Wilson (1927) for the accuracy, if the rows are a uniform sample. */
lp_interval lp_tally_interval(lp_tally tally);
