#include "experiment/sweep/plan.h"

#include "answers/answers.h"
#include "base/files/paths.h"
#include "dataset/digest.h"
#include "experiment/sweep/batches.h"
#include "experiment/sweep/compare.h"
#include "features/pretrained.h"
#include "model/prepared.h"

#include <inttypes.h>
#include <libgen.h>
#include <string.h>
#include <zlib.h>

/* ---- Data sets ---- */

static lp_status check_data(lp_context *ctx, const lp_data *data, double test_fraction) {
    if (lp_data_labelled_rows(data) < data->values.rows)
        return LP_FAIL(ctx, LP_BAD_INPUT,
                       "%s: %zu of %zu rows have labels; a sweep needs them all, to stand in for "
                       "the person who answers",
                       data->source, lp_data_labelled_rows(data), data->values.rows);
    if (data->classes.names.count < 2)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: has one class; a sweep needs two or more",
                       data->source);
    return test_fraction > 0 ? lp_hold_out_check(ctx, data, test_fraction) : LP_OK;
}

static lp_status add_subject(lp_context *ctx, lp_arena *arena, const lp_data *data,
                             lp_sweep *sweep) {
    const lp_design *design = &sweep->design;
    LP_TRY(check_data(ctx, data, design->test_fraction));
    const size_t held = lp_held_out_rows(data, design->test_fraction);
    lp_sweep_subject *subject = &sweep->subjects[sweep->subject_count++];
    uint64_t encoder; /* Trials with another one, or none, are not of the same data. */
    LP_TRY(lp_encoder_in_use(ctx, data, &encoder));
    *subject = (lp_sweep_subject){
        .data = data,
        .digest = lp_data_digest(ctx, data) ^ encoder,
        .pool_rows = data->values.rows - held,
        .test_rows = held || !data->test ? held : lp_data_labelled_rows(data->test)};
    subject->score = subject->test_rows ? design->measure->test : design->measure->pool;
    /* The x keeps a spreadsheet from taking the digest for a number. */
    LP_TRY(lp_format(ctx, arena, &subject->fingerprint, "x%016" PRIx64, subject->digest));
    char *path;
    LP_NEW(ctx, arena, path, strlen(data->source) + 1);
    memcpy(path, data->source, strlen(data->source) + 1);
    LP_TRY(lp_spell_name(ctx, arena, basename(path), &subject->name));
    for (const lp_sweep_subject *other = sweep->subjects; other < subject; other++) {
        if (other->digest == subject->digest)
            return LP_FAIL(ctx, LP_BAD_INPUT, "%s: is the same data as %s", data->source,
                           other->data->source);
        if (strcmp(other->name, subject->name) == 0)
            LP_TRY(lp_format(ctx, arena, &subject->name, "%s (%zu)", other->name,
                             sweep->subject_count));
    }
    /* The default budgets stop at the size of the smallest pool. */
    while (design->default_steps && design->step_count > 1 &&
           design->steps[design->step_count - 1] > subject->pool_rows)
        sweep->design.step_count--;
    return LP_OK;
}

/* ---- Methods ---- */

static bool has_method(const lp_sweep *sweep, const char *name) {
    for (size_t m = 0; m < sweep->method_count; m++)
        if (strcmp(sweep->methods[m].name, name) == 0)
            return true;
    return false;
}

static lp_status add_designed(lp_context *ctx, lp_arena *arena, lp_sweep *sweep) {
    const lp_design *design = &sweep->design;
    const char ***rows, **names;
    LP_NEW(ctx, arena, rows, design->method_count);
    for (size_t m = 0; m < design->method_count; m++)
        LP_TRY(lp_cells_new(ctx, arena, &design->methods[m], (lp_protocol){0}, &rows[m]));
    LP_TRY(lp_name_methods(ctx, arena, rows, design->method_count, &names));
    for (size_t m = 0; m < design->method_count; m++)
        if (!has_method(sweep, names[m]))
            sweep->methods[sweep->method_count++] =
                (lp_method){.name = names[m], .options = design->methods[m]};
    return LP_OK;
}

static lp_status add_own(lp_context *ctx, const lp_own_method *own, lp_sweep *sweep) {
    if (!own->name || lp_label_is_blank(own->name) || has_method(sweep, own->name))
        return LP_FAIL(ctx, LP_BAD_OPTION, "each method needs a name of its own");
    if (own->select && sweep->design.per_class)
        return LP_FAIL(ctx, LP_BAD_OPTION, "`per_class` leaves '%s' nothing to select", own->name);
    sweep->methods[sweep->method_count++] =
        (lp_method){.name = own->name, .options = sweep->methods[0].options, .own = own};
    return LP_OK;
}

static lp_status add_foreign(lp_context *ctx, lp_arena *arena, const char *name, lp_sweep *sweep) {
    while (has_method(sweep, name))
        LP_TRY(lp_format(ctx, arena, &name, "%s (compared)", name));
    lp_method method = {.name = name, .options = sweep->methods[0].options, .foreign = true};
    method.options.recipe = name;
    sweep->methods[sweep->method_count++] = method;
    return LP_OK;
}

/* With every label, only the features and the classifier matter. */
static void share_ceilings(lp_sweep *sweep) {
    for (lp_method *method = sweep->methods; method < sweep->methods + sweep->method_count;
         method++) {
        const lp_method *first = sweep->methods;
        while (!lp_options_share_features(&first->options, &method->options) ||
               strcmp(first->options.classifier, method->options.classifier) != 0)
            first++;
        if (method->foreign || (method->own && method->own->learn))
            method->ceiling = LP_NO_CEILING;
        else
            method->ceiling = first == method ? sweep->ceiling_count++ : first->ceiling;
    }
}

/* ---- The grid ---- */

static lp_status count_per_class(lp_context *ctx, const lp_data *data, size_t per_class,
                                 size_t *answers) {
    LP_AUTO(lp_answers_release) lp_answers *drawn = NULL;
    LP_TRY(lp_draw_per_class(ctx, data, per_class, &drawn));
    *answers = drawn->count;
    return LP_OK;
}

static lp_status fill_setup(lp_context *ctx, lp_arena *arena, const lp_design *design,
                            lp_setup *setup) {
    const size_t step = design->steps[setup->step];
    const lp_protocol protocol = {.per_class = design->per_class ? step : 0,
                                  .test_fraction = design->test_fraction};
    setup->trial_count = design->repeats;
    setup->options = setup->method->options;
    setup->options.budget = step;
    if (design->per_class)
        LP_TRY(count_per_class(ctx, setup->subject->data, step, &setup->options.budget));
    LP_TRY(lp_cells_new(ctx, arena, &setup->options, protocol, &setup->cells));
    if (setup->method->own)
        setup->cells[lp_column_find("recipe")] = setup->method->name;
    if (!design->curve || !setup->step)
        return LP_OK;
    const char *before = setup[-1].cells[LP_COLUMN_AFTER];
    return lp_format(ctx, arena, &setup->cells[LP_COLUMN_AFTER], "%s%s%zu", before,
                     *before ? "+" : "", design->steps[setup->step - 1]);
}

static lp_setup make_ceiling(const lp_design *design, const lp_sweep_subject *subject,
                             const lp_method *method) {
    lp_setup setup = {
        .subject = subject, .method = method, .every_label = true, .options = method->options};
    setup.options.propagate = "none";
    setup.options.smoothing = 0;
    setup.options.budget = 1;
    setup.trial_count = design->test_fraction > 0 ? design->repeats : subject->test_rows > 0;
    return setup;
}

static lp_status lay_out(lp_context *ctx, lp_arena *arena, lp_sweep *sweep) {
    const lp_design *design = &sweep->design;
    sweep->setup_count = sweep->subject_count * sweep->method_count * design->step_count;
    if (sweep->setup_count * design->repeats > LP_MOST_TRIALS)
        return LP_FAIL(ctx, LP_BAD_OPTION, "a sweep takes up to %d trials in all", LP_MOST_TRIALS);
    const size_t count = sweep->setup_count + sweep->subject_count * sweep->ceiling_count;
    LP_NEW(ctx, arena, sweep->setups, count);
    LP_NEW_GRID(ctx, arena, sweep->trials, count, design->repeats);
    for (size_t d = 0; d < sweep->subject_count; d++)
        for (size_t m = 0, ceilings = 0; m < sweep->method_count; m++) {
            const lp_method *method = &sweep->methods[m];
            for (size_t step = 0; step < design->step_count; step++) {
                lp_setup *setup = lp_sweep_setup(sweep, d, m, step);
                *setup = (lp_setup){.subject = &sweep->subjects[d], .method = method, .step = step};
                LP_TRY(fill_setup(ctx, arena, design, setup));
            }
            if (method->ceiling == ceilings)
                *lp_sweep_ceiling(sweep, d, ceilings++) =
                    make_ceiling(design, &sweep->subjects[d], method);
        }
    for (size_t s = 0; s < count; s++) {
        lp_setup *setup = &sweep->setups[s];
        setup->trials = sweep->trials + s * design->repeats;
        for (size_t t = 0; t < setup->trial_count; t++)
            setup->trials[t] = (lp_trial){.setup = setup, .seed = sweep->seed + (uint32_t)t};
        sweep->trial_count += lp_setup_is_logged(setup) ? setup->trial_count : 0;
    }
    return LP_OK;
}

static uLong digest_text(uLong hash, const char *text) {
    return text ? crc32_z(hash, (const Bytef *)text, strlen(text) + 1) : hash;
}

static uint64_t digest_plan(const lp_sweep *sweep) {
    const size_t columns = lp_column_count();
    uLong hash = digest_text(sweep->seed, lp_version());
    for (const lp_setup *s = sweep->setups; s < sweep->setups + sweep->setup_count; s++) {
        hash = digest_text(hash, s->subject->fingerprint);
        for (size_t column = 0; column < columns; column++)
            hash = digest_text(hash, s->cells[column]);
    }
    return hash ^ (uint64_t)sweep->design.repeats << 32;
}

lp_status lp_sweep_plan(lp_context *ctx, lp_arena *arena, const lp_design *design,
                        const lp_sweep_request *request, lp_sweep *sweep) {
    if (!request->data_count || request->data_count > LP_MOST_SUBJECTS)
        return LP_FAIL(ctx, LP_BAD_OPTION, "a sweep takes 1 to %d data sets", LP_MOST_SUBJECTS);
    *sweep = (lp_sweep){.design = *design, .seed = ctx->seed};
    LP_NEW(ctx, arena, sweep->subjects, request->data_count);
    for (size_t d = 0; d < request->data_count; d++)
        LP_TRY(add_subject(ctx, arena, request->data[d], sweep));

    lp_foreign foreign = {0};
    if (design->compare)
        LP_TRY(lp_foreign_read(ctx, arena, design->compare, &foreign));
    const lp_texts *others = &foreign.methods.names;
    LP_NEW(ctx, arena, sweep->methods,
           design->method_count + request->method_count + others->count);
    LP_TRY(add_designed(ctx, arena, sweep));
    for (size_t m = 0; m < request->method_count; m++)
        LP_TRY(add_own(ctx, &request->methods[m], sweep));
    for (size_t m = 0; m < others->count; m++)
        LP_TRY(add_foreign(ctx, arena, others->at[m], sweep));
    share_ceilings(sweep);

    LP_TRY(lay_out(ctx, arena, sweep));
    if (design->compare)
        LP_TRY(lp_foreign_record(ctx, &foreign, sweep));
    sweep->plan_digest = digest_plan(sweep);
    return lp_batches_make(ctx, arena, sweep);
}
