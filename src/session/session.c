#include "session/session.h"

#include "answers/annotators.h"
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
    pthread_mutex_init(&s->follow_lock, NULL);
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
    pthread_mutex_destroy(&session->follow_lock);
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
    LP_TRY(lp_answers_settle(ctx, session->data, session->log.answers, &now.answers));
    now.version = session->log.version;
    lp_arena *arena = &now.answers->arena;
    now.classes.exact = session->data->classes.exact;
    for (size_t i = 0; i < now.answers->count; i++)
        LP_TRY(lp_classes_add(ctx, arena, &now.classes, now.answers->at[i].label, &(int32_t){0}));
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
    return lp_answers_settle(ctx, session->data, session->log.answers, answers);
}

lp_status lp_session_save(lp_context *ctx, lp_session *session, const char *path) {
    LP_HOLD(&session->log_lock);
    LP_TRY(lp_log_refresh(ctx, &session->log));
    return lp_answers_write(ctx, path, session->data, session->log.answers);
}
