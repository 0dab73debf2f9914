#include "session/session.h"

#include "session/options.h"

#include <string.h>

/* The caller's texts need not outlive the call. */
static lp_status take_options(lp_context *ctx, lp_session *session, const lp_options *options) {
    LP_TRY(lp_options_check(ctx, options, session->work.prepared));
    session->options = *options;
    return lp_settings_keep(ctx, lp_option_settings, &session->options);
}

static lp_status open_session(lp_context *ctx, const lp_data *data, const lp_prepared *prepared,
                              const lp_options *options, const char *path, lp_session **session) {
    LP_AUTO(lp_session_release) lp_session *s = NULL;
    LP_NEW_OBJECT(ctx, s);
    pthread_mutex_init(&s->log_lock, NULL);
    pthread_mutex_init(&s->work_lock, NULL);
    s->data = data;
    s->work.prepared = prepared;
    LP_TRY(take_options(ctx, s, options));
    if (path)
        LP_TRY(lp_copy_text(ctx, &s->arena, path, &s->path));
    LP_TRY(lp_log_open(ctx, s->path, data, &s->log));
    *session = LP_TAKE(s);
    return LP_OK;
}

lp_status lp_session_open(lp_context *ctx, const lp_data *data, const lp_options *options,
                          const char *path, lp_session **session) {
    return open_session(ctx, data, NULL, options, path, session);
}

lp_status lp_session_open_prepared(lp_context *ctx, const lp_prepared *prepared,
                                   const lp_options *options, const char *path,
                                   lp_session **session) {
    return open_session(ctx, prepared->data, prepared, options, path, session);
}

lp_status lp_session_restart(lp_context *ctx, lp_session *session, const lp_options *options,
                             const lp_answers *answers) {
    LP_TRY(take_options(ctx, session, options));
    session->steps.size = 0;
    return lp_log_reset(ctx, &session->log, answers);
}

void lp_session_free(lp_session *session) {
    if (!session)
        return;
    lp_fit_free(session->fit);
    lp_workspace_clear(&session->work);
    lp_prepared_free(session->own);
    lp_log_close(&session->log);
    pthread_mutex_destroy(&session->work_lock);
    pthread_mutex_destroy(&session->log_lock);
    lp_arena_clear(&session->arena);
}

/* ---- Looking ---- */

void lp_snapshot_clear(lp_snapshot *snapshot) {
    lp_answers_free(snapshot->answers);
    *snapshot = (lp_snapshot){0};
}

lp_status lp_session_look(lp_context *ctx, lp_session *session, lp_snapshot *snapshot) {
    LP_SNAPSHOT(now);
    LP_HOLD(&session->log_lock);
    LP_TRY(lp_log_refresh(ctx, &session->log));
    LP_TRY(lp_answers_copy(ctx, session->log.answers, &now.answers));
    now.version = session->log.version;
    lp_arena *arena = &now.answers->arena;
    now.classes.exact = session->data->classes.exact;
    for (size_t i = 0; i < now.answers->count; i++)
        LP_TRY(lp_classes_add(ctx, arena, &now.classes, now.answers->at[i].label, &(int32_t){0}));
    LP_TRY(lp_classes_add_sorted(ctx, arena, &now.sorted, &now.classes));
    lp_snapshot_clear(snapshot);
    *snapshot = now;
    now.answers = NULL;
    return LP_OK;
}

lp_status lp_session_version(lp_context *ctx, lp_session *session, size_t *version) {
    LP_HOLD(&session->log_lock);
    LP_TRY(lp_log_refresh(ctx, &session->log));
    *version = session->log.version;
    return LP_OK;
}

lp_status lp_session_answers(lp_context *ctx, lp_session *session, lp_answers **answers) {
    LP_HOLD(&session->log_lock);
    LP_TRY(lp_log_refresh(ctx, &session->log));
    return lp_answers_copy(ctx, session->log.answers, answers);
}

lp_status lp_session_save(lp_context *ctx, lp_session *session, const char *path) {
    LP_HOLD(&session->log_lock);
    LP_TRY(lp_log_refresh(ctx, &session->log));
    return lp_answers_write(ctx, path, session->data, session->log.answers);
}

/* ---- Changing ---- */

static lp_status change(lp_context *ctx, lp_session *session, const lp_change *changes,
                        size_t count, lp_step *step) {
    LP_HOLD(&session->log_lock);
    lp_step made;
    /* Nothing may fail once the file is written. */
    LP_TRY(lp_buffer_reserve(ctx, &session->arena, &session->steps, sizeof made));
    LP_TRY(lp_log_change(ctx, &session->log, changes, count, &made));
    if (step)
        *step = made;
    if (made.count < count)
        lp_note(ctx, "%zu of the new questions were there already", count - made.count);
    return lp_buffer_append(ctx, &session->arena, &session->steps, &made,
                            made.count ? sizeof made : 0);
}

lp_status lp_session_add(lp_context *ctx, lp_session *session, const lp_answers *questions,
                         const lp_change *also, lp_step *step) {
    LP_SCRATCH(scratch);
    lp_change *changes;
    size_t count = 0;
    LP_NEW(ctx, &scratch, changes, questions->count + 1);
    if (also)
        changes[count++] = *also;
    for (size_t i = 0; i < questions->count; i++)
        changes[count++] = (lp_change){.row = questions->at[i].row,
                                       .after = {.asked = true,
                                                 .purpose = questions->at[i].purpose,
                                                 .pool = questions->at[i].pool}};
    return change(ctx, session, changes, count, step);
}

lp_status lp_session_answer_all(lp_context *ctx, lp_session *session, const lp_reply *replies,
                                size_t count, lp_step *step) {
    LP_SCRATCH(scratch);
    lp_change *changes;
    LP_NEW(ctx, &scratch, changes, count);
    for (size_t i = 0; i < count; i++) {
        const lp_reply *reply = &replies[i];
        changes[i] = (lp_change){
            .row = reply->row,
            .before = {.asked = true, .label = lp_label_is_blank(reply->was) ? NULL : reply->was},
            .after = {.asked = true,
                      .label = lp_label_is_blank(reply->label) ? NULL : reply->label}};
    }
    return change(ctx, session, changes, count, step);
}

/* The row's answer when the file was last looked at. */
static lp_status last_seen(lp_context *ctx, lp_arena *arena, lp_session *session, lp_reply *reply) {
    LP_HOLD(&session->log_lock);
    const char *label = lp_standing_of(session->log.answers, reply->row).label;
    return label ? lp_copy_text(ctx, arena, label, &reply->was) : LP_OK;
}

lp_status lp_session_answer(lp_context *ctx, lp_session *session, size_t row, const char *label,
                            lp_step *step) {
    LP_SCRATCH(scratch);
    lp_reply reply = {.row = row, .label = label};
    LP_TRY(last_seen(ctx, &scratch, session, &reply));
    return lp_session_answer_all(ctx, session, &reply, 1, step);
}

size_t lp_session_row(lp_session *session, lp_step step, size_t index) {
    LP_HOLD(&session->log_lock);
    return lp_log_changes(&session->log, step)[index].row;
}

lp_step lp_session_last_step(lp_session *session) {
    LP_HOLD(&session->log_lock);
    const size_t count = session->steps.size / sizeof(lp_step);
    return count ? ((const lp_step *)session->steps.data)[count - 1] : (lp_step){0};
}

lp_status lp_session_undo(lp_context *ctx, lp_session *session, lp_step step) {
    LP_HOLD(&session->log_lock);
    lp_step *steps = session->steps.data;
    const size_t count = session->steps.size / sizeof step;
    size_t at = 0;
    while (at < count && (steps[at].first != step.first || steps[at].count != step.count))
        at++;
    if (at == count)
        return step.count ? LP_FAIL(ctx, LP_BAD_INPUT, "there is no such step to undo") : LP_OK;
    LP_TRY(lp_log_undo(ctx, &session->log, step));
    memmove(steps + at, steps + at + 1, (count - 1 - at) * sizeof step);
    session->steps.size -= sizeof step;
    return LP_OK;
}
