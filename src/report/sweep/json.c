#include "report/sweep/json.h"

#include "report/result.h"
#include "session/options.h"

enum { HOUR = 3600 };

static void set_estimate(json_t **object, lp_estimate estimate) {
    lp_json_set(object, "mean", lp_json_number(estimate.mean));
    lp_json_set(object, "low", lp_json_number(estimate.low));
    lp_json_set(object, "high", lp_json_number(estimate.high));
}

static void set_worth(json_t **object, lp_interval worth) {
    lp_json_set(object, "worth", lp_json_number(worth.low == worth.high ? worth.low : NAN));
    lp_json_set(object, "worth_at_least", lp_json_number(worth.low > 0 ? worth.low : NAN));
    lp_json_set(object, "worth_at_most", lp_json_number(worth.high));
}

static void set_step(json_t **object, const lp_design *design, size_t step) {
    lp_json_set(object, design->per_class ? "per_class" : "budget",
                lp_json_count(design->steps[step]));
}

static json_t *result_json(const lp_design *design, const lp_point *point) {
    const lp_setup *setup = point->setup;
    json_t *result = setup->method->foreign
                         ? json_pack("{s:s, s:o}", "recipe", setup->method->name, "budget",
                                     lp_json_count(setup->options.budget))
                         : lp_settings_json(lp_option_settings, &setup->options);
    set_step(&result, design, setup->step);
    lp_json_set(&result, "data", json_string(setup->subject->name));
    lp_json_set(&result, "method", json_string(setup->method->name));
    lp_json_set(&result, "trials", lp_json_count(point->score.count));
    set_estimate(&result, point->score);
    set_worth(&result, point->worth);
    return result;
}

static json_t *cost_json(const lp_design *design, const lp_curve *curve) {
    const lp_setup *setup = curve->points[0].setup;
    const double seconds = curve->needed.high * design->seconds_per_label;
    json_t *cost = json_pack(
        "{s:s, s:s, s:s, s:b, s:o, s:o, s:o, s:o, s:o}", "data", setup->subject->name, "method",
        setup->method->name, "recipe", setup->options.recipe, "reached", curve->budget > 0,
        "budget", curve->budget ? lp_json_count(curve->budget) : json_null(), "answers",
        curve->budget ? lp_json_count((size_t)curve->needed.high) : json_null(), "seconds",
        lp_json_number(seconds), "money", lp_json_number(seconds * design->hourly_rate / HOUR),
        "ceiling", lp_json_number(curve->ceiling));
    set_worth(&cost, curve->worth);
    return cost;
}

static json_t *difference_json(const lp_design *design, const lp_difference *pair) {
    json_t *difference = json_pack("{s:s, s:s, s:s}", "data", pair->setup->subject->name, "method",
                                   pair->setup->method->name, "against", pair->other->method->name);
    set_step(&difference, design, pair->setup->step);
    set_estimate(&difference, pair->estimate);
    lp_json_set(&difference, "p", lp_json_number(pair->estimate.p));
    lp_json_set(&difference, "p_holm", lp_json_number(pair->p_holm));
    return difference;
}

static json_t *rank_json(const lp_findings *findings, size_t method) {
    const lp_sweep *sweep = findings->sweep;
    json_t *steps = json_array();
    for (size_t step = 0; step < sweep->design.step_count; step++) {
        const lp_ranking *ranking = lp_ranking_at(findings, method, step);
        json_t *one =
            json_pack("{s:o, s:o, s:o, s:o, s:o, s:o}", "mean_rank", lp_json_number(ranking->rank),
                      "first_wins", lp_json_count(ranking->wins), "ties",
                      lp_json_count(ranking->ties), "first_loses", lp_json_count(ranking->losses),
                      "p", lp_json_number(ranking->p), "p_holm", lp_json_number(ranking->p_holm));
        set_step(&one, &sweep->design, step);
        lp_json_push(&steps, one);
    }
    return json_pack("{s:s, s:o, s:o}", "method", sweep->methods[method].name, "mean_rank",
                     lp_json_number(findings->ranks[method]), "budgets", steps);
}

static void describe_data(json_t **object, const lp_costs *costs) {
    const lp_sweep_subject *subject = costs->subject;
    lp_json_set(object, "name", json_string(subject->name));
    lp_json_set(object, "data", json_string(subject->fingerprint + 1));
    lp_json_set(object, "rows", lp_json_count(subject->pool_rows));
    lp_json_set(object, "measure", json_string(lp_column_name(LP_COLUMN_SCORES + subject->score)));
    lp_json_set(object, "ceiling", lp_json_number(costs->ceiling));
    lp_json_set(object, "largest_class", lp_json_number(costs->largest));
    lp_json_set(object, "target", lp_json_number(costs->target));
}

json_t *lp_sweep_json(const lp_findings *findings) {
    const lp_sweep *sweep = findings->sweep;
    const lp_design *design = &sweep->design;
    json_t *datasets = json_array(), *results = json_array(), *prices = json_array(),
           *differences = json_array(), *ranks = json_array();
    for (const lp_costs *costs = findings->costs; costs < findings->costs + sweep->subject_count;
         costs++) {
        json_t *data = json_object();
        describe_data(&data, costs);
        lp_json_push(&datasets, data);
        for (const lp_curve *curve = costs->curves; curve < costs->curves + sweep->method_count;
             curve++) {
            for (size_t step = 0; step < curve->count; step++)
                if (curve->points[step].score.count)
                    lp_json_push(&results, result_json(design, &curve->points[step]));
            lp_json_push(&prices, cost_json(design, curve));
        }
        for (size_t i = 0; i < costs->difference_count; i++)
            if (costs->differences[i].estimate.count)
                lp_json_push(&differences, difference_json(design, &costs->differences[i]));
    }
    for (size_t m = 0; m < sweep->method_count; m++)
        lp_json_push(&ranks, rank_json(findings, m));

    json_t *result = json_pack("{s:s, s:o, s:f, s:b}", "version", lp_version(), "seed",
                               lp_json_count(sweep->seed), "test_fraction", design->test_fraction,
                               "curve", design->curve);
    if (sweep->subject_count == 1)
        describe_data(&result, findings->costs);
    else
        lp_json_set(&result, "measure", json_string(design->measure_name));
    lp_json_set(&result, "datasets", datasets);
    lp_json_set(&result, "results", results);
    lp_json_set(&result, "differences", differences);
    lp_json_set(&result, "ranks", ranks);
    lp_json_set(&result, "seconds_per_label", lp_json_number(design->seconds_per_label));
    lp_json_set(&result, "hourly_rate", lp_json_number(design->hourly_rate));
    lp_json_set(&result, "costs", prices);
    return result;
}
