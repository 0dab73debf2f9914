#include "experiment/sweep/compare.h"

#include <inttypes.h>
#include <string.h>

static bool is_blank(const char *cell) {
    return !cell || lp_label_is_blank(cell);
}

lp_status lp_foreign_read(lp_context *ctx, lp_arena *arena, const char *path, lp_foreign *foreign) {
    const size_t recipe = lp_column_find("recipe");
    lp_trial_file *file = &foreign->file;
    const char **names;
    LP_INPUT(input);
    LP_TRY(lp_input_open(ctx, path, &input));
    LP_TRY(lp_trial_file_read(ctx, arena, &input, file));
    if (!file->count)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: has no trials", path);
    for (size_t i = 0; i < file->count; i++)
        if (is_blank(file->rows[i][recipe]) || is_blank(file->rows[i][LP_COLUMN_SEED]))
            return LP_FAIL(ctx, LP_BAD_INPUT,
                           "%s: line %zu: a trial needs a method or a recipe, and a seed", path,
                           file->lines[i]);
    LP_TRY(lp_name_methods(ctx, arena, file->rows, file->count, &names));
    LP_NEW(ctx, arena, foreign->method_of, file->count);
    foreign->methods = (lp_classes){.exact = true};
    for (size_t i = 0; i < file->count; i++)
        LP_TRY(lp_classes_add(ctx, arena, &foreign->methods, names[i], &foreign->method_of[i]));
    return LP_OK;
}

/* By its fingerprint or else its name. Neither is needed if the sweep has one data set. */
static bool is_of(const lp_sweep *sweep, const lp_sweep_subject *subject,
                  const char *const *cells) {
    const char *data =
        is_blank(cells[LP_COLUMN_DATA]) ? cells[LP_COLUMN_DATASET] : cells[LP_COLUMN_DATA];
    if (is_blank(data))
        return sweep->subject_count == 1;
    return strcmp(data, subject->fingerprint) == 0 || strcmp(data, subject->name) == 0 ||
           strcmp(data, subject->data->source) == 0;
}

static bool has_protocol(const lp_sweep *sweep, const lp_setup *setup, const char *const *cells) {
    const size_t step = sweep->design.per_class ? LP_COLUMN_PER_CLASS : lp_column_find("budget");
    const size_t others[] = {LP_COLUMN_PER_CLASS, LP_COLUMN_FRACTION};
    for (size_t i = 0; i < LP_COUNT(others); i++)
        if (!is_blank(cells[others[i]]) &&
            !lp_cells_agree(cells[others[i]], setup->cells[others[i]]))
            return false;
    return lp_cells_agree(cells[step], setup->cells[step]);
}

static lp_trial *find_trial(const lp_sweep *sweep, size_t method, const char *const *cells) {
    for (size_t d = 0; d < sweep->subject_count; d++)
        for (size_t step = 0; step < sweep->design.step_count; step++) {
            const lp_setup *setup = lp_sweep_setup(sweep, d, method, step);
            if (is_of(sweep, setup->subject, cells) && has_protocol(sweep, setup, cells))
                return lp_setup_trial(setup, cells[LP_COLUMN_SEED]);
        }
    return NULL;
}

static lp_status record(lp_context *ctx, const char *const *cells, lp_trial *trial,
                        lp_sweep *sweep) {
    const lp_sweep_subject *subject = trial->setup->subject;
    lp_outcome outcome;
    if (trial->done)
        return LP_FAIL(ctx, LP_BAD_INPUT, "repeats an earlier trial");
    if (!lp_outcome_read(cells, subject, &outcome))
        return LP_FAIL(ctx, LP_BAD_INPUT, "needs %s, and scores that lie from 0 to 1",
                       lp_column_name(LP_COLUMN_SCORES + subject->score));
    lp_sweep_record(sweep, trial, outcome);
    return LP_OK;
}

lp_status lp_foreign_record(lp_context *ctx, const lp_foreign *foreign, lp_sweep *sweep) {
    const lp_trial_file *file = &foreign->file;
    const lp_design *design = &sweep->design;
    const size_t methods = foreign->methods.names.count, first = sweep->method_count - methods;
    size_t taken = 0;
    for (size_t i = 0; i < file->count; i++) {
        lp_trial *trial = find_trial(sweep, first + (size_t)foreign->method_of[i], file->rows[i]);
        if (trial && record(ctx, file->rows[i], trial, sweep) != LP_OK)
            return LP_FAIL(ctx, LP_BAD_INPUT, "%s: line %zu: %s", design->compare, file->lines[i],
                           ctx->message);
        taken += trial != NULL;
    }
    if (!taken)
        return LP_FAIL(ctx, LP_BAD_INPUT,
                       "%s: no trial has this sweep's data (such as %s), test fraction, %s and "
                       "seeds (%" PRIu32 " to %zu)",
                       design->compare, sweep->subjects[0].name,
                       design->per_class ? "rows per class" : "budgets", sweep->seed,
                       sweep->seed + design->repeats - 1);
    const size_t wanted = methods * sweep->subject_count * design->step_count * design->repeats;
    if (taken < file->count)
        lp_note(ctx, "%s: %zu trials of other data, budgets or seeds are left out", design->compare,
                file->count - taken);
    if (taken < wanted)
        lp_note(ctx, "%s: has only %zu of the %zu trials that its methods would have here",
                design->compare, taken, wanted);
    return LP_OK;
}
