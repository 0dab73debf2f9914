/* The page's changes to the answers file. Each is answered, once it is on the disk, with the new
 * state. */
#include "web/routes.h"

typedef lp_status taker(lp_context *ctx, lp_session *session, const lp_reply *replies, size_t count,
                        lp_step *step);

static bool is_label(const json_t *value) {
    return json_is_null(value) || !lp_label_is_blank(json_string_value(value));
}

/* [{row, was, label}, ...], where null is no answer. */
static lp_status post_replies(lp_context *ctx, const lp_call *call, taker *take) {
    const size_t count = json_array_size(call->arguments);
    if (!count)
        return lp_call_malformed(ctx);
    LP_SCRATCH(scratch);
    lp_reply *replies;
    LP_NEW(ctx, &scratch, replies, count);
    for (size_t i = 0; i < count; i++) {
        const json_t *item = json_array_get(call->arguments, i);
        const json_t *was = json_object_get(item, "was"), *label = json_object_get(item, "label");
        size_t row;
        LP_TRY(lp_call_row(ctx, call, json_object_get(item, "row"), &row));
        if (!is_label(was) || !is_label(label))
            return lp_call_malformed(ctx);
        replies[i] = (lp_reply){
            .row = row, .label = json_string_value(label), .was = json_string_value(was)};
    }
    lp_step step;
    LP_TRY(take(ctx, call->site->session, replies, count, &step));
    return lp_send_state(ctx, call, step);
}

lp_status lp_post_answers(lp_context *ctx, const lp_call *call) {
    return post_replies(ctx, call, lp_session_answer_all);
}

lp_status lp_post_withdrawals(lp_context *ctx, const lp_call *call) {
    return post_replies(ctx, call, lp_session_withdraw);
}

lp_status lp_post_decisions(lp_context *ctx, const lp_call *call) {
    return post_replies(ctx, call, lp_session_decide);
}

/* {from, to} */
lp_status lp_post_rename(lp_context *ctx, const lp_call *call) {
    lp_step step;
    LP_TRY(lp_session_rename(ctx, call->site->session, lp_call_text(call, "from"),
                             lp_call_text(call, "to"), &step));
    return lp_send_state(ctx, call, step);
}

lp_status lp_post_undo(lp_context *ctx, const lp_call *call) {
    lp_step step;
    LP_TRY(lp_session_undo_last(ctx, call->site->session, &step));
    return lp_send_state(ctx, call, step);
}

lp_status lp_post_more(lp_context *ctx, const lp_call *call) {
    lp_session_plan(call->site->session, LP_MORE_QUESTIONS);
    return lp_send_state(ctx, call, (lp_step){0});
}

/* {skipped}. The reply is null if it is too soon for more questions. */
lp_status lp_post_follow(lp_context *ctx, const lp_call *call) {
    lp_session *session = call->site->session;
    lp_step step;
    LP_TRY(lp_session_follow(ctx, session, lp_call_count(call, "skipped"), &step));
    if (step.count || !session->owed)
        return lp_send_state(ctx, call, step);
    fputs("null", call->reply);
    return LP_OK;
}

lp_status lp_post_audit(lp_context *ctx, const lp_call *call) {
    lp_step step;
    LP_TRY(lp_session_audit(ctx, call->site->session, LP_AUDIT_ROWS, &step));
    return lp_send_state(ctx, call, step);
}

/* {label} */
lp_status lp_post_find(lp_context *ctx, const lp_call *call) {
    lp_step step;
    LP_TRY(lp_session_find(ctx, call->site->session, lp_call_text(call, "label"), LP_MORE_QUESTIONS,
                           &step));
    return lp_send_state(ctx, call, step);
}

/* {row} */
lp_status lp_post_mixed(lp_context *ctx, const lp_call *call) {
    size_t row;
    lp_step step;
    LP_TRY(lp_call_row(ctx, call, json_object_get(call->arguments, "row"), &row));
    LP_TRY(lp_session_split(ctx, call->site->session, row, &step));
    return lp_send_state(ctx, call, step);
}
