#include "experiment/sweep.h"

#include "dataset/digest.h"
#include "model/prepared.h"
#include "session/options.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

static lp_status describe(lp_context *ctx, lp_arena *arena, const lp_sweep *sweep,
                          lp_setup *setup) {
    LP_NEW(ctx, arena, setup->values, sweep->option_count);
    for (size_t i = 0; i < sweep->option_count; i++)
        LP_TRY(lp_setting_text(ctx, arena, &lp_option_settings[i], &setup->options,
                               &setup->values[i]));
    return LP_OK;
}

static bool is_budget(size_t option) {
    return lp_option_settings[option].offset == offsetof(lp_options, budget);
}

static bool same_method(const lp_sweep *sweep, const lp_setup *a, const lp_setup *b) {
    for (size_t i = 0; i < sweep->option_count; i++)
        if (!is_budget(i) && strcmp(a->values[i], b->values[i]) != 0)
            return false;
    return true;
}

static lp_status add_setup(lp_context *ctx, lp_arena *arena, lp_sweep *sweep,
                           const lp_options *options) {
    lp_setup *setup = &sweep->setups[sweep->setup_count];
    *setup = (lp_setup){.options = *options, .method = sweep->method_count};
    LP_TRY(describe(ctx, arena, sweep, setup));
    for (const lp_setup *earlier = sweep->setups; earlier < setup; earlier++)
        if (same_method(sweep, earlier, setup)) {
            if (earlier->options.budget == options->budget)
                return LP_OK;
            setup->method = earlier->method;
        }
    if (setup->method == sweep->method_count)
        sweep->methods[sweep->method_count++].options = &setup->options;
    for (size_t t = 0; t < sweep->repeats; t++)
        sweep->trials[sweep->trial_count++] =
            (lp_trial){.setup = setup, .seed = ctx->seed + (uint32_t)t};
    sweep->setup_count++;
    return LP_OK;
}

/* Whether the option has more than one value within some recipe. */
static bool varies(const lp_sweep *sweep, size_t option) {
    const lp_setup *first = sweep->setups;
    for (const lp_setup *setup = first; setup < sweep->setups + sweep->setup_count; setup++) {
        if (strcmp(setup->options.recipe, first->options.recipe) != 0)
            first = setup;
        if (strcmp(setup->values[option], first->values[option]) != 0)
            return true;
    }
    return false;
}

static lp_status name_method(lp_context *ctx, lp_arena *arena, const lp_sweep *sweep,
                             const lp_setup *setup) {
    const char **name = &sweep->methods[setup->method].name;
    *name = setup->options.recipe;
    for (size_t i = 0; i < sweep->option_count; i++)
        if (!is_budget(i) && varies(sweep, i))
            LP_TRY(lp_format(ctx, arena, name, "%s, %s %s", *name, lp_option_settings[i].name,
                             setup->values[i]));
    return LP_OK;
}

/* With every label, only the features and the classifier matter. */
static void find_ceiling(lp_sweep *sweep, lp_method *method) {
    lp_setup *ceilings = sweep->setups + sweep->setup_count;
    size_t at = 0;
    while (at < sweep->ceiling_count &&
           !(lp_options_share_features(&ceilings[at].options, method->options) &&
             strcmp(ceilings[at].options.classifier, method->options->classifier) == 0))
        at++;
    method->ceiling = sweep->trial_count + at;
    if (at < sweep->ceiling_count)
        return;
    ceilings[at] = (lp_setup){.options = *method->options, .every_label = true};
    ceilings[at].options.propagate = "none";
    ceilings[at].options.smoothing = 0;
    ceilings[at].options.budget = 1;
    sweep->trials[method->ceiling] = (lp_trial){.setup = &ceilings[at]};
    sweep->ceiling_count++;
}

static bool share_selection(const lp_setup *a, const lp_setup *b) {
    return a->same_features == b->same_features && !a->every_label && !b->every_label &&
           a->options.budget == b->options.budget && a->options.smoothing == b->options.smoothing &&
           strcmp(a->options.select, b->options.select) == 0;
}

static void find_sharers(lp_setup *setups, size_t count) {
    for (size_t s = 0; s < count; s++) {
        lp_setup *setup = &setups[s];
        while (!lp_options_share_features(&setups[setup->same_features].options, &setup->options))
            setup->same_features++;
        while (setup->same_selection < s && !share_selection(&setups[setup->same_selection], setup))
            setup->same_selection++;
    }
}

static int compare_trials(const void *left, const void *right) {
    const lp_trial *a = *(lp_trial *const *)left, *b = *(lp_trial *const *)right;
    const size_t keys[][2] = {{a->setup->same_features, b->setup->same_features},
                              {b->setup->options.budget, a->setup->options.budget},
                              {a->setup->same_selection, b->setup->same_selection},
                              {a->seed, b->seed}};
    for (size_t i = 0; i < LP_COUNT(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return (a > b) - (a < b);
}

static lp_status make_batches(lp_context *ctx, lp_arena *arena, lp_sweep *sweep) {
    const size_t count = sweep->trial_count + sweep->ceiling_count;
    lp_trial **order;
    LP_NEW(ctx, arena, order, count);
    LP_NEW(ctx, arena, sweep->batches, count);
    for (size_t i = 0; i < count; i++)
        order[i] = &sweep->trials[i];
    find_sharers(sweep->setups, sweep->setup_count + sweep->ceiling_count);
    qsort(order, count, sizeof *order, compare_trials);
    for (size_t i = 0; i < count; i++) {
        if (!i || order[i]->seed != order[i - 1]->seed ||
            order[i]->setup->same_selection != order[i - 1]->setup->same_selection)
            sweep->batches[sweep->batch_count++].trials = &order[i];
        sweep->batches[sweep->batch_count - 1].count++;
    }
    return LP_OK;
}

static uint64_t digest_plan(const lp_sweep *sweep, uint32_t seed) {
    uLong hash = crc32_z(seed, (const Bytef *)lp_version(), strlen(lp_version()));
    for (size_t s = 0; s < sweep->setup_count; s++)
        for (size_t i = 0; i < sweep->option_count; i++) {
            const char *value = sweep->setups[s].values[i];
            hash = crc32_z(hash, (const Bytef *)value, strlen(value) + 1);
        }
    return sweep->data_digest ^ hash ^ (uint64_t)sweep->repeats << 32;
}

static lp_status check_plan(lp_context *ctx, const lp_data *data, size_t count, size_t repeats) {
    if (count > LP_MOST_SETUPS || count * repeats > LP_MOST_TRIALS)
        return LP_FAIL(ctx, LP_BAD_OPTION, "a sweep takes up to %d settings and %d trials in all",
                       LP_MOST_SETUPS, LP_MOST_TRIALS);
    if (repeats - 1 > UINT32_MAX - ctx->seed)
        return LP_FAIL(ctx, LP_BAD_OPTION, "the last trial's seed would exceed %u", UINT32_MAX);
    if (lp_data_labelled_rows(data) < data->values.rows)
        return LP_FAIL(ctx, LP_BAD_INPUT,
                       "%s: %zu of %zu rows have labels; a sweep needs them all, to stand in for "
                       "the person who answers",
                       data->source, lp_data_labelled_rows(data), data->values.rows);
    if (data->classes.names.count < 2)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: has one class; a sweep needs two or more",
                       data->source);
    return LP_OK;
}

lp_status lp_sweep_plan(lp_context *ctx, lp_arena *arena, const lp_data *data,
                        const lp_options *settings, size_t count, size_t repeats, lp_sweep *sweep) {
    LP_TRY(check_plan(ctx, data, count, repeats));
    *sweep = (lp_sweep){.data = data,
                        .has_test = data->test && lp_data_labelled_rows(data->test),
                        .data_digest = lp_data_digest(ctx, data),
                        .repeats = repeats};
    while (lp_option_settings[sweep->option_count].name)
        sweep->option_count++;
    LP_NEW(ctx, arena, sweep->setups, 2 * count);
    LP_NEW(ctx, arena, sweep->methods, count);
    LP_NEW_GRID(ctx, arena, sweep->trials, count, repeats + 1);
    for (size_t i = 0; i < count; i++)
        LP_TRY(add_setup(ctx, arena, sweep, &settings[i]));
    for (size_t s = 0; s < sweep->setup_count; s++)
        if (!sweep->methods[sweep->setups[s].method].name)
            LP_TRY(name_method(ctx, arena, sweep, &sweep->setups[s]));
    for (size_t m = 0; sweep->has_test && m < sweep->method_count; m++)
        find_ceiling(sweep, &sweep->methods[m]);
    sweep->plan_digest = digest_plan(sweep, ctx->seed);
    return make_batches(ctx, arena, sweep);
}

size_t lp_sweep_deal(lp_sweep *sweep, size_t end) {
    for (; sweep->dealt < end; sweep->dealt++)
        for (size_t i = 0; i < sweep->batches[sweep->dealt].count; i++)
            if (!sweep->batches[sweep->dealt].trials[i]->done)
                return sweep->dealt++;
    return end;
}

void lp_sweep_record(lp_sweep *sweep, lp_trial *trial, lp_outcome outcome) {
    trial->done = true;
    trial->outcome = outcome;
    if (trial->setup->every_label)
        return;
    trial->setup->finished++;
    trial->setup->seconds += outcome.seconds;
    sweep->finished++;
    sweep->spent += outcome.seconds;
}

/* A trial's work, in no unit: training, and clustering in proportion to the budget and to the
 * width of the features. */
static double guess_work(const lp_sweep *sweep, const lp_options *options) {
    const size_t columns = sweep->data->values.columns;
    const double width =
        (double)(strcmp(options->features, "raw") ? lp_min(columns, 128) : columns);
    const size_t clusters = strcmp(options->select, "random") ? options->budget : 0;
    return width * (double)(clusters + (strcmp(options->propagate, "none") ? 40 : 4));
}

double lp_sweep_seconds_left(const lp_sweep *sweep) {
    double timed = 0, work_done = 0, work_unseen = 0;
    for (const lp_setup *s = sweep->setups; s < sweep->setups + sweep->setup_count; s++) {
        const double work = guess_work(sweep, &s->options);
        const double open = (double)(sweep->repeats - s->finished);
        work_done += work * (double)s->finished;
        if (s->finished)
            timed += open * s->seconds / (double)s->finished;
        else
            work_unseen += open * work;
    }
    return timed + work_unseen * sweep->spent / work_done;
}
