/* Quantiles of a few measures. These reorder the values. */
#pragma once

#include <gsl/gsl_statistics_float.h>

static inline float lp_float_quantile(float *values, size_t count, double share) {
    return gsl_stats_float_select(values, 1, count, (size_t)(share * (double)(count - 1)));
}

/* What the values span without this share at either end. */
static inline float lp_float_spread(float *values, size_t count, double tail) {
    return lp_float_quantile(values, count, 1 - tail) - lp_float_quantile(values, count, tail);
}
