#include "experiment/sweep/design.h"

#include "session/options.h"

#include <gsl/gsl_sort_ulong.h>
#include <string.h>

static const char default_recipes[] = "committee,tutorial,random";
static const char default_budgets[] = "10,20,50,100,200,500,1000";

static const lp_measure measure_rows[] = {
    {{"accuracy", "the share of the rows that are right"},
     "accuracy",
     LP_POOL_ACCURACY,
     LP_TEST_ACCURACY},
    {{"balanced", "the mean recall of the classes"}, "balanced accuracy", LP_BALANCED, LP_BALANCED},
    {{"f1", "the mean F1 of the classes"}, "macro F1", LP_F1, LP_F1},
};
static const lp_choices measures = LP_CHOICES("measure", measure_rows);

const lp_setting lp_design_settings[] = {
    {"trials", "N", "runs of each setting, with rising seeds (10)",
     LP_FIELD(COUNT, lp_design, repeats), 1, 10000},
    {"curve", NULL, "pass through the budgets in one run, each adding to the answers so far",
     LP_FIELD(FLAG, lp_design, curve)},
    {"measure", "NAME", "what curves, targets and ranks go by (accuracy)",
     LP_FIELD(TEXT, lp_design, measure_name), .choices = &measures},
    {"compare", "FILE", "trials from elsewhere, in the columns of trials.csv",
     LP_FIELD(TEXT, lp_design, compare)},
    {"target", "SCORE", "to find the cost of: 0.95 or 95 (nine tenths from guessing to ceiling)",
     LP_FIELD(NUMBER, lp_design, target), 0.001, 100},
    {"seconds-per-label", "S", "what an answer takes a person (5)",
     LP_FIELD(NUMBER, lp_design, seconds_per_label), 0, 1e9},
    {"hourly-rate", "MONEY", "what that person's hour costs (20)",
     LP_FIELD(NUMBER, lp_design, hourly_rate), 0, 1e9},
    {0},
};

/* The list of the option `name` in `table`, which describes `target`. */
static lp_status read_steps(lp_context *ctx, lp_arena *arena, const lp_setting *table,
                            const char *name, const char *list, void *target, lp_design *design) {
    const lp_given given = {.setting = lp_setting_find(table, name), .text = list};
    const lp_givens one = {.at = &given, .count = 1};
    size_t count, *steps;
    LP_TRY(lp_variants_count(ctx, one, table, &count));
    LP_NEW(ctx, arena, steps, count);
    for (size_t i = 0; i < count; i++) {
        LP_TRY(lp_variant_apply(ctx, arena, one, table, i, target));
        memcpy(&steps[i], (char *)target + given.setting->offset, sizeof *steps);
    }
    gsl_sort_ulong(steps, 1, count);
    design->steps = steps;
    for (size_t i = 0; i < count; i++)
        if (!i || steps[i] != steps[i - 1])
            steps[design->step_count++] = steps[i];
    return LP_OK;
}

static lp_status read_protocol(lp_context *ctx, lp_arena *arena, lp_givens givens,
                               lp_design *design) {
    const char *budgets = lp_given_text(givens, "budget"),
               *per_class = lp_given_text(givens, "per-class"),
               *fraction = lp_given_text(givens, "test-fraction");
    lp_protocol protocol = {0};
    LP_TRY(lp_protocol_check(ctx, givens));
    if (fraction)
        LP_TRY(lp_setting_parse(ctx, lp_setting_find(lp_protocol_settings, "test-fraction"),
                                fraction, &protocol));
    design->test_fraction = protocol.test_fraction;
    design->per_class = per_class;
    design->default_steps = !budgets && !per_class;
    if (per_class)
        return read_steps(ctx, arena, lp_protocol_settings, "per-class", per_class, &protocol,
                          design);
    return read_steps(ctx, arena, lp_option_settings, "budget", budgets ? budgets : default_budgets,
                      &(lp_options){0}, design);
}

static lp_status read_methods(lp_context *ctx, lp_arena *arena, lp_givens givens,
                              lp_design *design) {
    lp_given *own;
    LP_NEW(ctx, arena, own, givens.count + 1);
    lp_givens lists = {.at = own};
    /* Whoever names a stage is studying that stage, within the default recipe. */
    if (!lp_given_text(givens, "features") && !lp_given_text(givens, "select") &&
        !lp_given_text(givens, "propagate") && !lp_given_text(givens, "classifier"))
        own[lists.count++] = (lp_given){.setting = lp_setting_find(lp_option_settings, "recipe"),
                                        .text = default_recipes};
    for (size_t i = 0; i < givens.count; i++)
        if (strcmp(givens.at[i].setting->name, "budget") != 0)
            own[lists.count++] = givens.at[i];
    LP_TRY(lp_variants_count(ctx, lists, lp_option_settings, &design->method_count));
    if (design->method_count * design->step_count > LP_MOST_SETUPS)
        return LP_FAIL(ctx, LP_BAD_OPTION, "a sweep takes up to %d settings", LP_MOST_SETUPS);
    LP_NEW(ctx, arena, design->methods, design->method_count);
    for (size_t m = 0; m < design->method_count; m++)
        LP_TRY(lp_options_variant(ctx, arena, lists, m, &design->methods[m]));
    return LP_OK;
}

lp_status lp_design_read(lp_context *ctx, lp_arena *arena, lp_givens givens, lp_design *design) {
    *design = (lp_design){.repeats = 10,
                          .measure_name = measure_rows[0].choice.name,
                          .seconds_per_label = 5,
                          .hourly_rate = 20};
    LP_TRY(lp_givens_apply(ctx, givens, lp_design_settings, design));
    LP_CHOOSE(ctx, &measures, design->measure_name, design->measure);
    design->target /= design->target > 1 ? 100 : 1;
    if (design->repeats - 1 > UINT32_MAX - ctx->seed)
        return LP_FAIL(ctx, LP_BAD_OPTION, "the last trial's seed would exceed %u", UINT32_MAX);
    LP_TRY(read_protocol(ctx, arena, givens, design));
    return read_methods(ctx, arena, givens, design);
}
