#include "web/session.h"

#include "model/members.h"
#include "select/audit.h"

lp_status lp_sitting_open(lp_context *ctx, const char *path, const lp_data *data,
                          const lp_options *options, lp_sitting *sitting) {
    sitting->data = data;
    sitting->options = *options;
    return lp_log_open(ctx, path, data, &sitting->log);
}

lp_status lp_sitting_begin(lp_context *ctx, lp_sitting *sitting) {
    LP_SNAPSHOT(now);
    LP_TRY(lp_sitting_look(ctx, sitting, &now));
    const size_t asked = lp_answers_tally(now.answers, LP_TRAIN).asked;
    if (lp_answers_open(now.answers) || asked >= sitting->options.budget)
        return LP_OK;
    return lp_sitting_ask(ctx, sitting, LP_TRAIN, sitting->options.budget - asked, &(lp_step){0});
}

void lp_sitting_close(lp_sitting *sitting) {
    lp_run_clear(&sitting->run);
    lp_answers_free(sitting->fitted);
    lp_prepared_free(sitting->prepared);
    lp_log_close(&sitting->log);
}

void lp_snapshot_clear(lp_snapshot *snapshot) {
    lp_answers_free(snapshot->answers);
    *snapshot = (lp_snapshot){0};
}

lp_status lp_sitting_look(lp_context *ctx, lp_sitting *sitting, lp_snapshot *snapshot) {
    LP_HOLD(&sitting->file_lock);
    LP_TRY(lp_log_refresh(ctx, &sitting->log));
    LP_AUTO(lp_answers_release) lp_answers *answers = NULL;
    LP_TRY(lp_answers_copy(ctx, sitting->log.answers, &answers));
    lp_classes met = {0}, sorted = {0};
    for (size_t i = 0; i < answers->count; i++)
        LP_TRY(lp_classes_add(ctx, &answers->arena, &met, answers->at[i].label, &(int32_t){0}));
    LP_TRY(lp_classes_add_sorted(ctx, &answers->arena, &sorted, &met));
    lp_keys_update(&sitting->keys, &met);
    lp_snapshot_clear(snapshot);
    *snapshot = (lp_snapshot){LP_TAKE(answers), sitting->log.version, sorted, sitting->keys};
    return LP_OK;
}

lp_status lp_sitting_version(lp_context *ctx, lp_sitting *sitting, size_t *version) {
    LP_HOLD(&sitting->file_lock);
    LP_TRY(lp_log_refresh(ctx, &sitting->log));
    *version = sitting->log.version;
    return LP_OK;
}

lp_status lp_sitting_change(lp_context *ctx, lp_sitting *sitting, const lp_change *changes,
                            size_t count, lp_step *step) {
    LP_HOLD(&sitting->file_lock);
    return lp_log_change(ctx, &sitting->log, changes, count, step);
}

lp_status lp_sitting_undo(lp_context *ctx, lp_sitting *sitting, lp_step step) {
    LP_HOLD(&sitting->file_lock);
    return lp_log_undo(ctx, &sitting->log, step);
}

lp_status lp_sitting_prepare(lp_context *ctx, lp_sitting *sitting) {
    return sitting->prepared
               ? LP_OK
               : lp_prepare(ctx, sitting->data, &sitting->options, &sitting->prepared);
}

/* Stores the questions from `first` on, together with `also` if that is not NULL. */
static lp_status store(lp_context *ctx, lp_sitting *sitting, const lp_answers *answers,
                       size_t first, const lp_change *also, lp_step *step) {
    LP_HOLD(&sitting->file_lock);
    LP_TRY(lp_log_ask(ctx, &sitting->log, answers, first, also, step));
    const size_t there = answers->count - first + (also != NULL) - step->count;
    if (there)
        lp_note(ctx, "%s: %zu of the new questions were added elsewhere meanwhile",
                sitting->log.path, there);
    return LP_OK;
}

lp_status lp_sitting_ask(lp_context *ctx, lp_sitting *sitting, lp_purpose purpose, size_t count,
                         lp_step *step) {
    LP_HOLD(&sitting->work_lock);
    if (purpose != LP_AUDIT)
        LP_TRY(lp_sitting_prepare(ctx, sitting));
    LP_SNAPSHOT(now);
    LP_TRY(lp_sitting_look(ctx, sitting, &now));
    const size_t first = now.answers->count;
    lp_options options = sitting->options;
    options.budget = count;
    LP_TRY(purpose == LP_AUDIT ? lp_select_audit(ctx, sitting->data, count, now.answers)
                               : lp_select(ctx, sitting->prepared, &options, now.answers));
    return store(ctx, sitting, now.answers, first, NULL, step);
}

lp_status lp_sitting_split(lp_context *ctx, lp_sitting *sitting, size_t row, lp_step *step) {
    LP_HOLD(&sitting->work_lock);
    LP_TRY(lp_sitting_prepare(ctx, sitting));
    LP_SNAPSHOT(now);
    LP_TRY(lp_sitting_look(ctx, sitting, &now));
    const size_t first = now.answers->count;
    if (lp_standing_of(now.answers, row).label)
        return LP_FAIL(ctx, LP_BAD_INPUT,
                       "row %zu has an answer; only an open question can be split", row);
    LP_TRY(lp_select_parts(ctx, sitting->prepared, &sitting->options, row, now.answers));
    const lp_change mixed = {row, {true, LP_TRAIN}, {true, LP_MIXED}};
    return store(ctx, sitting, now.answers, first, &mixed, step);
}

lp_status lp_sitting_fit(lp_context *ctx, lp_sitting *sitting) {
    LP_TRY(lp_sitting_prepare(ctx, sitting));
    LP_SNAPSHOT(now);
    LP_TRY(lp_sitting_look(ctx, sitting, &now));
    if (sitting->fitted_version == now.version)
        return LP_OK;
    lp_run_clear(&sitting->run);
    lp_answers_free(sitting->fitted);
    sitting->fitted = LP_TAKE(now.answers);
    sitting->fitted_version = 0;
    lp_context quiet = lp_context_inner(ctx, ctx->seed);
    LP_TRY(lp_context_adopt(
        ctx, &quiet,
        lp_run_once(&quiet, sitting->prepared, &sitting->options, sitting->fitted, &sitting->run)));
    sitting->fitted_version = now.version;
    return LP_OK;
}
