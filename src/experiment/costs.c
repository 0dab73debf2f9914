#include "experiment/costs.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>
#include <string.h>

/* Of more methods, each is compared with the first alone. */
enum { MOST_PAIRED = 6 };

static const lp_interval unknown = {0, INFINITY};

/* The interval is cut to what is possible: from `least` to 1. */
static lp_estimate estimate(const double *values, size_t count, double least) {
    const double mean = gsl_stats_mean(values, 1, count);
    if (count < 2)
        return (lp_estimate){.mean = mean, .low = NAN, .high = NAN};
    const double half = gsl_cdf_tdist_Pinv(0.975, (double)(count - 1)) *
                        gsl_stats_sd_m(values, 1, count, mean) / sqrt((double)count);
    return (lp_estimate){
        .mean = mean, .low = fmax(mean - half, least), .high = fmin(mean + half, 1)};
}

static size_t first_reaching(const lp_curve *curve, double accuracy) {
    size_t at = 0;
    while (at < curve->count && curve->mean[at] < accuracy - 1e-12)
        at++;
    return at;
}

lp_interval lp_curve_needs(const lp_curve *curve, double accuracy) {
    const size_t at = first_reaching(curve, accuracy);
    if (at == curve->count)
        return (lp_interval){curve->answers[at - 1], INFINITY};
    if (at == 0)
        return (lp_interval){0, curve->answers[0]};
    const double share = (accuracy - curve->mean[at - 1]) / (curve->mean[at] - curve->mean[at - 1]);
    const double answers = ceil(
        curve->answers[at - 1] * pow(curve->answers[at] / curve->answers[at - 1], share) - 1e-6);
    return (lp_interval){answers, answers};
}

static lp_interval find_worth(const lp_curve *curve, double accuracy, lp_interval answers) {
    if (!curve->baseline)
        return unknown;
    if (curve->baseline == curve)
        return (lp_interval){1, 1};
    const lp_interval random = lp_curve_needs(curve->baseline, accuracy);
    return (lp_interval){random.low / answers.high, random.high / answers.low};
}

static lp_status trace_curve(lp_context *ctx, lp_arena *arena, const lp_costs *costs, size_t method,
                             lp_curve *curve) {
    const lp_sweep *sweep = costs->sweep;
    const lp_setup *setups = sweep->setups;
    size_t count = 0;
    for (size_t s = 0; s < sweep->setup_count; s++)
        count += setups[s].method == method;
    LP_NEW(ctx, arena, curve->setups, count);
    LP_NEW_GRID(ctx, arena, curve->answers, 4, count);
    curve->mean = curve->answers + count;
    curve->low = curve->mean + count;
    curve->high = curve->low + count;
    for (size_t s = 0; s < sweep->setup_count; s++) {
        if (setups[s].method != method)
            continue;
        size_t at = curve->count++;
        for (; at && setups[curve->setups[at - 1]].options.budget > setups[s].options.budget; at--)
            curve->setups[at] = curve->setups[at - 1];
        curve->setups[at] = s;
    }
    for (size_t i = 0; i < count; i++) {
        const size_t s = curve->setups[i];
        curve->answers[i] = (double)lp_min(setups[s].options.budget, sweep->data->values.rows);
        curve->mean[i] = costs->accuracies[s].mean;
        curve->low[i] = costs->accuracies[s].low;
        curve->high[i] = costs->accuracies[s].high;
    }
    curve->ceiling =
        sweep->has_test ? lp_sweep_accuracy(sweep, sweep->methods[method].ceiling) : NAN;
    return LP_OK;
}

static const lp_curve *find_baseline(const lp_costs *costs, size_t method) {
    const lp_method *methods = costs->sweep->methods;
    for (size_t m = 0; m < costs->sweep->method_count; m++)
        if (strcmp(methods[m].options->select, "random") == 0 &&
            strcmp(methods[m].options->propagate, "none") == 0 &&
            methods[m].options->noise == methods[method].options->noise)
            return &costs->curves[m];
    return NULL;
}

static void price_curve(lp_costs *costs, size_t method) {
    lp_curve *curve = &costs->curves[method];
    const double target = costs->prices.target;
    const size_t reached = first_reaching(curve, target);
    curve->baseline = find_baseline(costs, method);
    curve->needed = lp_curve_needs(curve, target);
    curve->worth = find_worth(curve, target, curve->needed);
    if (reached < curve->count)
        curve->budget = costs->sweep->setups[curve->setups[reached]].options.budget;
    for (size_t i = 0; i < curve->count; i++)
        costs->worths[curve->setups[i]] =
            find_worth(curve, curve->mean[i], (lp_interval){curve->answers[i], curve->answers[i]});
}

static lp_status pair_methods(lp_context *ctx, lp_arena *arena, lp_costs *costs, double *values) {
    const lp_sweep *sweep = costs->sweep;
    const size_t repeats = sweep->repeats;
    const size_t firsts = sweep->method_count <= MOST_PAIRED ? sweep->method_count : 1;
    LP_NEW_GRID(ctx, arena, costs->differences, firsts, sweep->setup_count);
    for (size_t m = 0; m < firsts; m++)
        for (size_t other = m + 1; other < sweep->method_count; other++)
            /* In a cross product, every method has the same budgets. */
            for (size_t i = 0; i < costs->curves[m].count; i++) {
                const size_t a = costs->curves[m].setups[i], b = costs->curves[other].setups[i];
                for (size_t t = 0; t < repeats; t++)
                    values[t] = lp_sweep_accuracy(sweep, a * repeats + t) -
                                lp_sweep_accuracy(sweep, b * repeats + t);
                costs->differences[costs->difference_count++] = (lp_difference){
                    .setup = a, .other = b, .estimate = estimate(values, repeats, -1)};
            }
    return LP_OK;
}

lp_status lp_costs_find(lp_context *ctx, lp_arena *arena, const lp_sweep *sweep, lp_prices prices,
                        lp_costs *costs) {
    *costs = (lp_costs){.sweep = sweep, .prices = prices, .ceiling = NAN};
    double *values;
    LP_NEW(ctx, arena, values, sweep->repeats);
    LP_NEW(ctx, arena, costs->accuracies, sweep->setup_count);
    LP_NEW(ctx, arena, costs->worths, sweep->setup_count);
    LP_NEW(ctx, arena, costs->curves, sweep->method_count);
    for (size_t s = 0; s < sweep->setup_count; s++) {
        for (size_t t = 0; t < sweep->repeats; t++)
            values[t] = lp_sweep_accuracy(sweep, s * sweep->repeats + t);
        costs->accuracies[s] = estimate(values, sweep->repeats, 0);
    }
    for (size_t m = 0; m < sweep->method_count; m++) {
        LP_TRY(trace_curve(ctx, arena, costs, m, &costs->curves[m]));
        costs->ceiling = fmax(costs->ceiling, costs->curves[m].ceiling);
    }
    if (prices.target == 0)
        costs->prices.target = round(90 * (sweep->has_test ? costs->ceiling : 1)) / 100;
    for (size_t m = 0; m < sweep->method_count; m++)
        price_curve(costs, m);
    return pair_methods(ctx, arena, costs, values);
}
