#include "experiment/sweep/statistics.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

bool lp_scores_tie(double a, double b) {
    return fabs(a - b) < 1e-12;
}

lp_estimate lp_estimate_mean(double *values, size_t count, double least) {
    lp_estimate e = {.mean = NAN, .low = NAN, .high = NAN, .p = NAN};
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i]))
            values[e.count++] = values[i];
    if (e.count)
        e.mean = gsl_stats_mean(values, 1, e.count);
    if (e.count < 2)
        return e;
    const double freedom = (double)(e.count - 1);
    const double error = gsl_stats_sd_m(values, 1, e.count, e.mean) / sqrt((double)e.count);
    const double half = gsl_cdf_tdist_Pinv(0.975, freedom) * error;
    e.low = fmax(e.mean - half, least);
    e.high = fmin(e.mean + half, 1);
    e.p = error > 0 ? 2 * gsl_cdf_tdist_Q(fabs(e.mean) / error, freedom) : e.mean == 0;
    return e;
}

double lp_rank(const double *values, size_t count, size_t at) {
    double rank = 0.5;
    for (size_t i = 0; i < count; i++)
        rank += lp_scores_tie(values[i], values[at]) ? 0.5 : values[i] > values[at];
    return rank;
}

/* Ranks are doubled, so that shared ones are whole too. */
lp_status lp_signed_rank_test(lp_context *ctx, const double *differences, size_t count, double *p) {
    LP_SCRATCH(scratch);
    double *keys, *chances; /* Of each sum of the positive ranks, if signs are coin flips. */
    LP_NEW(ctx, &scratch, keys, count);
    LP_NEW(ctx, &scratch, chances, count * (count + 1) + 1);
    for (size_t i = 0; i < count; i++)
        keys[i] = lp_scores_tie(differences[i], 0) ? -INFINITY : -fabs(differences[i]);
    size_t positive = 0, total = 0;
    chances[0] = 1;
    for (size_t i = 0; i < count; i++) {
        if (isinf(keys[i]))
            continue;
        const size_t rank = (size_t)lround(2 * lp_rank(keys, count, i));
        positive += differences[i] > 0 ? rank : 0;
        total += rank;
        for (size_t sum = total + 1; sum--;)
            chances[sum] = (chances[sum] + (sum >= rank ? chances[sum - rank] : 0)) / 2;
    }
    double tail = 0;
    for (size_t sum = 0; sum <= lp_min(positive, total - positive); sum++)
        tail += chances[sum];
    *p = fmin(2 * tail, 1);
    return LP_OK;
}

double lp_holm(const double *p, size_t count, size_t at) {
    double corrected = p[at];
    for (size_t i = 0; i < count; i++) {
        size_t no_smaller = 0;
        for (size_t j = 0; p[i] <= p[at] && j < count; j++)
            no_smaller += p[j] >= p[i];
        if (no_smaller)
            corrected = fmin(fmax(corrected, (double)no_smaller * p[i]), 1);
    }
    return corrected;
}
