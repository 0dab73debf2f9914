/* What a person does to the answers, step by step, and undoing it. */
#include "session/session.h"

#include "answers/annotators.h"

lp_status lp_session_sign(lp_context *ctx, lp_session *session, const char *annotator) {
    if (lp_label_is_blank(annotator) || lp_is_decision(annotator) ||
        lp_label_check(ctx, annotator) != LP_OK || strchr(" \t", *annotator) ||
        strchr(" \t", annotator[strlen(annotator) - 1]))
        return LP_FAIL(ctx, LP_BAD_OPTION,
                       "`annotator` is a name in UTF-8, of at most %d bytes and with no spaces "
                       "around it, other than " LP_DECISION,
                       LP_LONGEST_LABEL);
    LP_HOLD(&session->log_lock);
    return lp_copy_text(ctx, &session->arena, annotator, &session->log.annotator);
}

lp_change lp_session_signed(const lp_session *session, lp_change change) {
    change.by = change.after.annotator = session->log.annotator;
    return change;
}

lp_status lp_session_change(lp_context *ctx, lp_session *session, const lp_change *changes,
                            size_t count, bool undoable, lp_step *step) {
    LP_HOLD(&session->log_lock);
    lp_step made;
    /* Nothing may fail once the file is written. */
    LP_TRY(lp_buffer_reserve(ctx, &session->arena, &session->steps, sizeof made));
    LP_TRY(lp_log_change(ctx, &session->log, changes, count, &made));
    if (step)
        *step = made;
    if (undoable && made.count < count)
        lp_note(ctx, "%zu of the new questions were there already", count - made.count);
    return lp_buffer_append(ctx, &session->arena, &session->steps, &made,
                            undoable && made.count ? sizeof made : 0);
}

lp_status lp_session_add(lp_context *ctx, lp_session *session, const lp_answers *questions,
                         const lp_change *also, lp_step *step) {
    LP_SCRATCH(scratch);
    lp_change *changes;
    size_t count = 0;
    LP_NEW(ctx, &scratch, changes, questions->count + 1);
    if (also)
        changes[count++] = lp_session_signed(session, *also);
    for (const lp_question *q = questions->at; q < questions->at + questions->count; q++)
        changes[count++] = lp_session_signed(
            session, (lp_change){.row = q->row, .after = lp_question_standing(q)});
    return lp_session_change(ctx, session, changes, count, true, step);
}

/* ---- Replies ---- */

static lp_status changes_for(lp_context *ctx, lp_arena *arena, const lp_session *session,
                             const lp_reply *replies, size_t count, lp_change **changes) {
    LP_NEW(ctx, arena, *changes, count);
    for (size_t i = 0; i < count; i++) {
        const char *was = lp_label_is_blank(replies[i].was) ? NULL : replies[i].was;
        const char *label = lp_label_is_blank(replies[i].label) ? NULL : replies[i].label;
        (*changes)[i] = lp_session_signed(
            session,
            (lp_change){.row = replies[i].row,
                        .before = {.asked = true, .label = was},
                        .after = {.asked = true, .label = label, .confirmed = was && label}});
    }
    return LP_OK;
}

/* The row's line that a change `by` somebody would go to, when the file was last looked at. */
static lp_status last_seen(lp_context *ctx, lp_arena *arena, lp_session *session, size_t row,
                           const char *by, lp_standing *seen) {
    LP_HOLD(&session->log_lock);
    *seen = lp_standing_for(session->log.answers, row, by);
    seen->annotator = NULL;
    return seen->label ? lp_copy_text(ctx, arena, seen->label, &seen->label) : LP_OK;
}

lp_status lp_session_answer_all(lp_context *ctx, lp_session *session, const lp_reply *replies,
                                size_t count, lp_step *step) {
    LP_SCRATCH(scratch);
    lp_change *changes;
    LP_TRY(changes_for(ctx, &scratch, session, replies, count, &changes));
    return lp_session_change(ctx, session, changes, count, true, step);
}

lp_status lp_session_answer(lp_context *ctx, lp_session *session, size_t row, const char *label,
                            lp_step *step) {
    LP_SCRATCH(scratch);
    lp_change *change;
    LP_TRY(
        changes_for(ctx, &scratch, session, &(lp_reply){.row = row, .label = label}, 1, &change));
    LP_TRY(last_seen(ctx, &scratch, session, row, change->by, &change->before));
    change->before.asked = true;
    return lp_session_change(ctx, session, change, 1, true, step);
}

lp_status lp_session_withdraw(lp_context *ctx, lp_session *session, const lp_reply *replies,
                              size_t count, lp_step *step) {
    LP_SCRATCH(scratch);
    lp_change *changes;
    LP_TRY(changes_for(ctx, &scratch, session, replies, count, &changes));
    for (lp_change *change = changes; change < changes + count; change++) {
        lp_standing seen;
        LP_TRY(last_seen(ctx, &scratch, session, change->row, change->by, &seen));
        change->after = (lp_standing){.asked = seen.purpose == LP_AUDIT, .annotator = change->by};
    }
    return lp_session_change(ctx, session, changes, count, true, step);
}

lp_status lp_session_decide(lp_context *ctx, lp_session *session, const lp_reply *replies,
                            size_t count, lp_step *step) {
    LP_SCRATCH(scratch);
    lp_change *changes;
    LP_TRY(changes_for(ctx, &scratch, session, replies, count, &changes));
    for (lp_change *change = changes; change < changes + count; change++) {
        change->by = LP_DECISION;
        change->after = (lp_standing){
            .asked = change->after.label, .label = change->after.label, .annotator = LP_DECISION};
        LP_TRY(last_seen(ctx, &scratch, session, change->row, change->by, &change->before));
    }
    return lp_session_change(ctx, session, changes, count, true, step);
}

/* ---- Steps ---- */

size_t lp_session_row(lp_session *session, lp_step step, size_t index) {
    LP_HOLD(&session->log_lock);
    return lp_log_changes(&session->log, step)[index].row;
}

static lp_step last_step(const lp_session *session) {
    const size_t count = session->steps.size / sizeof(lp_step);
    return count ? ((const lp_step *)session->steps.data)[count - 1] : (lp_step){0};
}

lp_step lp_session_last_step(lp_session *session) {
    LP_HOLD(&session->log_lock);
    return last_step(session);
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

lp_status lp_session_undo_last(lp_context *ctx, lp_session *session, lp_step *step) {
    LP_HOLD(&session->log_lock);
    *step = last_step(session);
    if (!step->count)
        return LP_OK;
    const lp_status status = lp_log_undo(ctx, &session->log, *step);
    if (status == LP_OK || status == LP_BAD_INPUT)
        session->steps.size -= sizeof *step;
    return status;
}
