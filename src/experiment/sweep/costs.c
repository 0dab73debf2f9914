#include "experiment/sweep/costs.h"

#include "metrics/confusion.h"

#include <string.h>

/* Of more methods, each is compared with the first alone. */
enum { MOST_PAIRED = 6 };

static const lp_interval unknown = {0, INFINITY};

/* ---- Curves ---- */

/* Of the setup's scores, less those of `other` unless that is NULL. `values` is room for them. */
static lp_estimate estimate(const lp_setup *setup, const lp_setup *other, double *values) {
    for (size_t t = 0; t < setup->trial_count; t++)
        values[t] =
            lp_trial_score(&setup->trials[t]) - (other ? lp_trial_score(&other->trials[t]) : 0);
    return lp_estimate_mean(values, setup->trial_count, other ? -1 : 0);
}

static void trace_curve(const lp_sweep *sweep, size_t subject, size_t method, double *values,
                        lp_curve *curve) {
    for (size_t step = 0; step < curve->count; step++) {
        const lp_setup *setup = lp_sweep_setup(sweep, subject, method, step);
        curve->points[step] =
            (lp_point){.setup = setup,
                       .answers = (double)lp_min(setup->options.budget, setup->subject->pool_rows),
                       .score = estimate(setup, NULL, values)};
    }
    const size_t ceiling = sweep->methods[method].ceiling;
    curve->ceiling = ceiling == LP_NO_CEILING
                         ? NAN
                         : estimate(lp_sweep_ceiling(sweep, subject, ceiling), NULL, values).mean;
}

lp_interval lp_curve_needs(const lp_curve *curve, double score, size_t *budget) {
    const lp_point *below = NULL;
    for (const lp_point *at = curve->points; at < curve->points + curve->count; at++) {
        if (at->score.mean > score || lp_scores_tie(at->score.mean, score)) {
            *budget = at->setup->options.budget;
            if (!below)
                return (lp_interval){0, at->answers};
            const double share = (score - below->score.mean) / (at->score.mean - below->score.mean);
            const double answers =
                ceil(below->answers * pow(at->answers / below->answers, share) - 1e-6);
            return (lp_interval){answers, answers};
        }
        below = at->score.count ? at : below;
    }
    return (lp_interval){below ? below->answers : 0, INFINITY};
}

/* Random rows without propagation; NULL if they were not swept. */
static const lp_curve *find_baseline(const lp_sweep *sweep, const lp_costs *costs, size_t method) {
    const lp_method *methods = sweep->methods;
    for (size_t m = 0; m < sweep->method_count; m++)
        if (!methods[m].own && !methods[m].foreign &&
            strcmp(methods[m].options.select, "random") == 0 &&
            strcmp(methods[m].options.propagate, "none") == 0 &&
            methods[m].options.noise == methods[method].options.noise)
            return &costs->curves[m];
    return NULL;
}

static lp_interval find_worth(const lp_curve *curve, const lp_curve *baseline, double score,
                              lp_interval answers) {
    if (!baseline || isnan(score))
        return unknown;
    if (baseline == curve)
        return (lp_interval){1, 1};
    const lp_interval random = lp_curve_needs(baseline, score, &(size_t){0});
    return (lp_interval){random.low / answers.high, random.high / answers.low};
}

static void price_curve(lp_curve *curve, const lp_curve *baseline, double target) {
    curve->needed = lp_curve_needs(curve, target, &curve->budget);
    curve->worth = find_worth(curve, baseline, target, curve->needed);
    for (lp_point *at = curve->points; at < curve->points + curve->count; at++)
        at->worth =
            find_worth(curve, baseline, at->score.mean, (lp_interval){at->answers, at->answers});
}

/* ---- The target ---- */

/* What is scored without a look at the rows. */
typedef struct guess {
    double largest; /* By always naming the largest class. */
    double best;    /* For F1 that is by naming each class as often as it occurs. */
} guess;

static lp_status add_guess(lp_context *ctx, const lp_data *judged, lp_score score, double weight,
                           guess *sum) {
    LP_SCRATCH(scratch);
    lp_confusion truth;
    LP_TRY(lp_confusion_count(ctx, &scratch, judged, &judged->classes,
                              (lp_prediction){.classes = judged->labels}, &truth));
    const double share = truth.accuracy.majority_share;
    const double best =
        score == LP_BALANCED || score == LP_F1 ? 1 / (double)judged->classes.names.count : share;
    sum->best += weight * best;
    sum->largest += weight * best * (score == LP_F1 ? 2 * share / (1 + share) : 1);
    return LP_OK;
}

/* On the very rows that the trials were scored on. */
static lp_status find_guess(lp_context *ctx, const lp_sweep *sweep, const lp_sweep_subject *subject,
                            guess *mean) {
    const lp_design *design = &sweep->design;
    const lp_data *data = subject->data;
    if (design->test_fraction == 0)
        return add_guess(ctx, subject->test_rows ? data->test : data, subject->score, 1, mean);
    for (size_t t = 0; t < design->repeats; t++) {
        lp_context inner = lp_context_inner(ctx, sweep->seed + (uint32_t)t);
        LP_AUTO(lp_data_release) lp_data *split = NULL;
        LP_TRY(lp_context_adopt(ctx, &inner,
                                lp_hold_out(&inner, data, design->test_fraction, &split)));
        LP_TRY(add_guess(ctx, split->test, subject->score, 1 / (double)design->repeats, mean));
    }
    return LP_OK;
}

static lp_status find_target(lp_context *ctx, const lp_sweep *sweep, lp_costs *costs) {
    guess level = {0};
    LP_TRY(find_guess(ctx, sweep, costs->subject, &level));
    const double top = costs->ceiling > level.best + 1e-9 ? costs->ceiling : 1;
    costs->largest = level.largest;
    costs->target = sweep->design.target > 0
                        ? sweep->design.target
                        : ceil(1000 * (level.best + 0.9 * (top - level.best)) - 1e-9) / 1000;
    if (costs->target <= level.best)
        lp_note(ctx, "%s: guessing scores %.2f%%, which reaches the target without any answer",
                costs->subject->name, 100 * level.best);
    return LP_OK;
}

/* ---- Pairs ---- */

static lp_status pair_methods(lp_context *ctx, lp_arena *arena, const lp_sweep *sweep,
                              double *values, lp_costs *costs) {
    const size_t methods = sweep->method_count, steps = sweep->design.step_count;
    const size_t firsts = methods <= MOST_PAIRED ? methods : 1;
    double *p;
    LP_NEW_GRID(ctx, arena, costs->differences, firsts * methods, steps);
    LP_NEW(ctx, arena, p, firsts * methods);
    for (size_t m = 0; m < firsts; m++)
        for (size_t other = m + 1; other < methods; other++)
            for (size_t step = 0; step < steps; step++) {
                const lp_setup *a = costs->curves[m].points[step].setup,
                               *b = costs->curves[other].points[step].setup;
                costs->differences[costs->difference_count++] =
                    (lp_difference){.setup = a, .other = b, .estimate = estimate(a, b, values)};
            }
    const size_t pairs = costs->difference_count / lp_max(steps, 1);
    for (size_t step = 0; step < steps; step++) {
        for (size_t i = 0; i < pairs; i++)
            p[i] = costs->differences[i * steps + step].estimate.p;
        for (size_t i = 0; i < pairs; i++)
            costs->differences[i * steps + step].p_holm = lp_holm(p, pairs, i);
    }
    return LP_OK;
}

lp_status lp_costs_find(lp_context *ctx, lp_arena *arena, const lp_sweep *sweep, size_t subject,
                        lp_costs *costs) {
    *costs = (lp_costs){.subject = &sweep->subjects[subject], .ceiling = NAN};
    double *values;
    LP_NEW(ctx, arena, values, sweep->design.repeats);
    LP_NEW(ctx, arena, costs->curves, sweep->method_count);
    for (size_t m = 0; m < sweep->method_count; m++) {
        lp_curve *curve = &costs->curves[m];
        curve->count = sweep->design.step_count;
        LP_NEW(ctx, arena, curve->points, curve->count);
        trace_curve(sweep, subject, m, values, curve);
        costs->ceiling = fmax(costs->ceiling, curve->ceiling);
    }
    LP_TRY(find_target(ctx, sweep, costs));
    for (size_t m = 0; m < sweep->method_count; m++)
        price_curve(&costs->curves[m], find_baseline(sweep, costs, m), costs->target);
    return pair_methods(ctx, arena, sweep, values, costs);
}
