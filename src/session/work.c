/* What a session computes. Each public function takes the work lock. */
#include "session/session.h"

#include "select/select.h"

enum { PARTS = 3 };

static lp_status prepare(lp_context *ctx, lp_session *session) {
    LP_TRY(lp_context_check(ctx));
    if (session->work.prepared)
        return LP_OK;
    LP_TRY(lp_prepare(ctx, session->data, &session->options, &session->own));
    session->work.prepared = session->own;
    return LP_OK;
}

lp_status lp_session_prepared(lp_context *ctx, lp_session *session, const lp_prepared **prepared) {
    LP_HOLD(&session->work_lock);
    LP_TRY(prepare(ctx, session));
    *prepared = session->work.prepared;
    return LP_OK;
}

lp_status lp_session_test_views(lp_context *ctx, lp_session *session, const lp_views **views) {
    LP_HOLD(&session->work_lock);
    LP_TRY(prepare(ctx, session));
    return lp_workspace_test(ctx, &session->work, views);
}

/* Preparing may take long, so the answers are looked at afterwards. */
static lp_status prepare_and_look(lp_context *ctx, lp_session *session, lp_snapshot *now) {
    LP_TRY(prepare(ctx, session));
    return lp_session_look(ctx, session, now);
}

static bool has_fit(const lp_context *ctx, const lp_session *session, const lp_snapshot *now) {
    return session->fit && session->fit_version == now->version && session->fit_seed == ctx->seed;
}

static lp_status update_fit(lp_context *ctx, lp_session *session, const lp_snapshot *now) {
    if (has_fit(ctx, session, now))
        return LP_OK;
    lp_fit_free(LP_TAKE(session->fit));
    session->fit_version = now->version;
    session->fit_seed = ctx->seed;
    return lp_fit_new(ctx, &session->work, &session->options, now->answers, &session->fit);
}

/* ---- Questions ---- */

/* A NULL `method` is the options' own. */
static lp_status choose(lp_context *ctx, lp_session *session, const lp_selector *method,
                        lp_query query, lp_answers *questions) {
    LP_SNAPSHOT(now);
    LP_TRY(method && method->blind ? lp_session_look(ctx, session, &now)
                                   : prepare_and_look(ctx, session, &now));
    if (!method)
        LP_TRY(lp_selector_for(ctx, &session->options, session->data, now.answers, &method));
    if (method->needs_fit) {
        LP_TRY(update_fit(ctx, session, &now));
        query.fit = session->fit;
    }
    query.data = session->data;
    query.work = &session->work;
    query.options = &session->options;
    query.answers = now.answers;
    return lp_select_rows(ctx, method, query, questions);
}

static lp_status ask(lp_context *ctx, lp_session *session, const lp_selector *method,
                     lp_query query, lp_step *step) {
    LP_HOLD(&session->work_lock);
    LP_AUTO(lp_answers_release) lp_answers *questions = NULL;
    LP_TRY(lp_answers_new(ctx, &questions));
    LP_TRY(choose(ctx, session, method, query, questions));
    return lp_session_add(ctx, session, questions, NULL, step);
}

lp_status lp_session_ask(lp_context *ctx, lp_session *session, size_t count, lp_step *step) {
    return ask(ctx, session, NULL, (lp_query){.wanted = count}, step);
}

lp_status lp_session_find(lp_context *ctx, lp_session *session, const char *label, size_t count,
                          lp_step *step) {
    return ask(ctx, session, &lp_selector_find,
               (lp_query){.wanted = count, .label = label ? label : ""}, step);
}

lp_status lp_session_audit(lp_context *ctx, lp_session *session, size_t count, lp_step *step) {
    return ask(ctx, session, &lp_selector_audit, (lp_query){.wanted = count}, step);
}

lp_status lp_session_split(lp_context *ctx, lp_session *session, size_t row, lp_step *step) {
    LP_HOLD(&session->work_lock);
    LP_SNAPSHOT(now);
    LP_TRY(lp_session_look(ctx, session, &now));
    if (lp_standing_of(now.answers, row).label)
        return LP_FAIL(ctx, LP_BAD_INPUT,
                       "row %zu has an answer; only an open question can be split", row);
    LP_AUTO(lp_answers_release) lp_answers *parts = NULL;
    LP_TRY(lp_answers_new(ctx, &parts));
    /* Fewer parts than were wanted need no note. */
    lp_context inner = lp_context_inner(ctx, ctx->seed);
    LP_TRY(lp_context_adopt(ctx, &inner,
                            choose(&inner, session, &lp_selector_parts,
                                   (lp_query){.wanted = PARTS, .row = row}, parts)));
    if (!parts->count)
        return LP_FAIL(ctx, LP_BAD_INPUT, "row %zu stands for no other rows", row);
    const lp_change mixed = {
        .row = row, .before = {.asked = true}, .after = {.asked = true, .purpose = LP_MIXED}};
    return lp_session_add(ctx, session, parts, &mixed, step);
}

lp_status lp_session_choose(lp_context *ctx, lp_session *session, size_t count,
                            lp_answers *questions) {
    LP_HOLD(&session->work_lock);
    return choose(ctx, session, NULL, (lp_query){.wanted = count}, questions);
}

/* ---- Results ---- */

lp_status lp_session_all_members(lp_context *ctx, lp_arena *arena, lp_session *session,
                                 lp_members *members) {
    LP_HOLD(&session->work_lock);
    LP_SNAPSHOT(now);
    LP_TRY(prepare_and_look(ctx, session, &now));
    return lp_members_find(ctx, arena, &session->work, &session->options, now.answers, members);
}

lp_status lp_session_members(lp_context *ctx, lp_session *session, size_t row, int32_t *rows,
                             size_t *count, size_t *total) {
    LP_SCRATCH(scratch);
    lp_members members;
    const size_t limit = *count;
    *count = *total = 0;
    LP_TRY(lp_session_all_members(ctx, &scratch, session, &members));
    const int32_t cluster = lp_members_cluster(&members, row);
    if (cluster < 0)
        return LP_OK;
    *total = lp_group_size(&members.groups, (size_t)cluster);
    return lp_members_sample(ctx, &members, (size_t)cluster, limit, rows, count);
}

lp_status lp_session_doubts(lp_context *ctx, lp_session *session, lp_doubts **doubts) {
    LP_HOLD(&session->work_lock);
    LP_SNAPSHOT(now);
    LP_TRY(prepare_and_look(ctx, session, &now));
    return lp_doubts_find(ctx, &session->work, &session->options, now.answers,
                          has_fit(ctx, session, &now) ? session->fit : NULL, doubts);
}

lp_status lp_session_progress(lp_context *ctx, lp_session *session, lp_fit **fit,
                              lp_doubts **doubts, size_t *version) {
    LP_HOLD(&session->work_lock);
    LP_SNAPSHOT(now);
    LP_TRY(prepare_and_look(ctx, session, &now));
    if (!lp_answers_differ(now.answers, session->data))
        return LP_OK;
    LP_TRY(update_fit(ctx, session, &now));
    LP_TRY(
        lp_doubts_find(ctx, &session->work, &session->options, now.answers, session->fit, doubts));
    *fit = lp_fit_share(session->fit);
    *version = now.version;
    return LP_OK;
}

lp_status lp_session_result(lp_context *ctx, lp_session *session, lp_fit **fit) {
    LP_HOLD(&session->work_lock);
    LP_SNAPSHOT(now);
    LP_TRY(prepare_and_look(ctx, session, &now));
    LP_TRY(update_fit(ctx, session, &now));
    LP_TRY(lp_fit_train(ctx, &session->work, &session->options, session->fit));
    *fit = lp_fit_share(session->fit);
    return LP_OK;
}
