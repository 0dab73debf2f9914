#include "report/sweep_tables.h"

#include "report/result.h"
#include "session/options.h"

#include <inttypes.h>

enum { HOUR = 3600 };

static const char *method_of(const lp_sweep *sweep, size_t setup) {
    return sweep->methods[sweep->setups[setup].method].name;
}

static lp_status add_interval(lp_context *ctx, lp_table *table, lp_estimate estimate, bool signs) {
    if (isnan(estimate.low))
        return lp_table_add(ctx, table, "-");
    return lp_table_add(ctx, table, signs ? "%+.2f to %+.2f" : "%.2f to %.2f", 100 * estimate.low,
                        100 * estimate.high);
}

/* A value, or the one bound that is known of it. */
static lp_status add_bounded(lp_context *ctx, lp_table *table, lp_interval value, int decimals,
                             const char *unit) {
    if (value.low == 0 && isinf(value.high))
        return lp_table_add(ctx, table, "-");
    return lp_table_add(ctx, table, "%s%.*f%s",
                        isinf(value.high)        ? "at least "
                        : value.low < value.high ? "at most "
                                                 : "",
                        decimals, isinf(value.high) ? value.low : value.high, unit);
}

static lp_interval times(lp_interval value, double factor) {
    return (lp_interval){value.low * factor, value.high * factor};
}

static lp_status tabulate_accuracy(lp_context *ctx, const lp_costs *costs, lp_table *table) {
    const lp_sweep *sweep = costs->sweep;
    LP_TRY(lp_table_add_all(ctx, table,
                            (const char *[]){"Method", "Answers",
                                             sweep->has_test ? "Test accuracy" : "Pool accuracy",
                                             "95% interval", "Worth in random labels", NULL}));
    for (size_t m = 0; m < sweep->method_count; m++)
        for (size_t i = 0; i < costs->curves[m].count; i++) {
            const size_t setup = costs->curves[m].setups[i];
            LP_TRY(lp_table_add(ctx, table, "%s", sweep->methods[m].name));
            LP_TRY(lp_table_add(ctx, table, "%.0f", costs->curves[m].answers[i]));
            LP_TRY(lp_table_add_percent(ctx, table, costs->accuracies[setup].mean));
            LP_TRY(add_interval(ctx, table, costs->accuracies[setup], false));
            LP_TRY(add_bounded(ctx, table, costs->worths[setup], 1, ""));
        }
    return LP_OK;
}

static lp_status add_price(lp_context *ctx, const lp_prices *prices, const lp_curve *curve,
                           lp_table *table) {
    if (!curve->budget) {
        LP_TRY(lp_table_add(ctx, table, "not reached by %.0f", curve->needed.low));
        return lp_table_add_all(ctx, table, (const char *[]){"-", "-", "-", NULL});
    }
    const lp_interval hours = times(curve->needed, prices->seconds_per_label / HOUR);
    LP_TRY(add_bounded(ctx, table, curve->needed, 0, ""));
    LP_TRY(add_bounded(ctx, table, curve->worth, 1, ""));
    LP_TRY(hours.high < 2 ? add_bounded(ctx, table, times(hours, 60), 1, " min")
                          : add_bounded(ctx, table, hours, 1, " h"));
    return add_bounded(ctx, table, times(hours, prices->hourly_rate), 2, "");
}

static lp_status tabulate_cost(lp_context *ctx, const lp_costs *costs, lp_table *table) {
    LP_TRY(lp_table_add(ctx, table, "Method"));
    LP_TRY(lp_table_add(ctx, table, "Answers for %g%%", 100 * costs->prices.target));
    LP_TRY(lp_table_add_all(
        ctx, table,
        (const char *[]){"Worth in random labels", "Time", "Money", "Every label", NULL}));
    for (size_t m = 0; m < costs->sweep->method_count; m++) {
        LP_TRY(lp_table_add(ctx, table, "%s", costs->sweep->methods[m].name));
        LP_TRY(add_price(ctx, &costs->prices, &costs->curves[m], table));
        LP_TRY(lp_table_add_percent(ctx, table, costs->curves[m].ceiling));
    }
    return LP_OK;
}

static lp_status tabulate_differences(lp_context *ctx, const lp_costs *costs, lp_table *table) {
    const lp_sweep *sweep = costs->sweep;
    LP_TRY(lp_table_add_all(
        ctx, table,
        (const char *[]){"Method", "Against", "Budget", "Points gained", "95% interval", NULL}));
    for (size_t i = 0; i < costs->difference_count; i++) {
        const lp_difference *pair = &costs->differences[i];
        LP_TRY(lp_table_add(ctx, table, "%s", method_of(sweep, pair->setup)));
        LP_TRY(lp_table_add(ctx, table, "%s", method_of(sweep, pair->other)));
        LP_TRY(lp_table_add(ctx, table, "%zu", sweep->setups[pair->setup].options.budget));
        LP_TRY(lp_table_add(ctx, table, "%+.2f", 100 * pair->estimate.mean));
        LP_TRY(add_interval(ctx, table, pair->estimate, true));
    }
    return LP_OK;
}

lp_status lp_sweep_tabulate(lp_context *ctx, lp_arena *arena, const lp_costs *costs,
                            lp_sweep_tables *tables) {
    *tables = (lp_sweep_tables){.accuracy = {.arena = arena, .columns = 5, .text_columns = 1},
                                .cost = {.arena = arena, .columns = 6, .text_columns = 1},
                                .differences = {.arena = arena, .columns = 5, .text_columns = 2}};
    LP_TRY(tabulate_accuracy(ctx, costs, &tables->accuracy));
    LP_TRY(tabulate_cost(ctx, costs, &tables->cost));
    return tabulate_differences(ctx, costs, &tables->differences);
}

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

static json_t *result_json(const lp_costs *costs, size_t setup) {
    const lp_sweep *sweep = costs->sweep;
    json_t *result = lp_settings_json(lp_option_settings, &sweep->setups[setup].options);
    lp_json_set(&result, "method", json_string(method_of(sweep, setup)));
    lp_json_set(&result, "trials", lp_json_count(sweep->repeats));
    set_estimate(&result, costs->accuracies[setup]);
    set_worth(&result, costs->worths[setup]);
    return result;
}

static json_t *cost_json(const lp_costs *costs, size_t index) {
    const lp_curve *curve = &costs->curves[index];
    const lp_method *method = &costs->sweep->methods[index];
    const double seconds = curve->needed.high * costs->prices.seconds_per_label;
    json_t *cost =
        json_pack("{s:s, s:s, s:b, s:o, s:o, s:o, s:o, s:o}", "method", method->name, "recipe",
                  method->options->recipe, "reached", curve->budget > 0, "budget",
                  curve->budget ? lp_json_count(curve->budget) : json_null(), "answers",
                  curve->budget ? lp_json_count((size_t)curve->needed.high) : json_null(),
                  "seconds", lp_json_number(seconds), "money",
                  lp_json_number(seconds * costs->prices.hourly_rate / HOUR), "ceiling",
                  lp_json_number(curve->ceiling));
    set_worth(&cost, curve->worth);
    return cost;
}

static json_t *difference_json(const lp_sweep *sweep, const lp_difference *pair) {
    json_t *difference = json_pack("{s:s, s:s, s:o}", "method", method_of(sweep, pair->setup),
                                   "against", method_of(sweep, pair->other), "budget",
                                   lp_json_count(sweep->setups[pair->setup].options.budget));
    set_estimate(&difference, pair->estimate);
    return difference;
}

json_t *lp_sweep_json(const lp_costs *costs) {
    const lp_sweep *sweep = costs->sweep;
    json_t *results = json_array(), *methods = json_array(), *differences = json_array();
    for (size_t s = 0; s < sweep->setup_count; s++)
        lp_json_push(&results, result_json(costs, s));
    for (size_t m = 0; m < sweep->method_count; m++)
        lp_json_push(&methods, cost_json(costs, m));
    for (size_t i = 0; i < costs->difference_count; i++)
        lp_json_push(&differences, difference_json(sweep, &costs->differences[i]));
    json_t *result = json_object();
    lp_json_set(&result, "version", json_string(lp_version()));
    lp_json_set(&result, "seed", lp_json_count(sweep->trials[0].seed));
    lp_json_set(&result, "data", json_sprintf("%016" PRIx64, sweep->data_digest));
    lp_json_set(&result, "rows", lp_json_count(sweep->data->values.rows));
    lp_json_set(&result, "measure",
                json_string(sweep->has_test ? "test_accuracy" : "pool_accuracy"));
    lp_json_set(&result, "results", results);
    lp_json_set(&result, "ceiling", lp_json_number(costs->ceiling));
    lp_json_set(&result, "differences", differences);
    lp_json_set(&result, "target", lp_json_number(costs->prices.target));
    lp_json_set(&result, "seconds_per_label", lp_json_number(costs->prices.seconds_per_label));
    lp_json_set(&result, "hourly_rate", lp_json_number(costs->prices.hourly_rate));
    lp_json_set(&result, "costs", methods);
    return result;
}
