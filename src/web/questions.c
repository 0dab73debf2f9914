/* The answers file as the page sees it, and the page's changes to it. Each change is answered, once
 * it is on the disk, with the new state and the step that would undo it. */
#include "web/routes.h"

#include "render/marks.h"

#include <string.h>

static json_t *questions_json(const lp_snapshot *now) {
    json_t *list = json_array();
    for (size_t i = 0; i < now->answers->count; i++) {
        const lp_question *question = &now->answers->at[i];
        const char *name = question->label;
        if (name)
            name = now->sorted.names.at[lp_classes_find(&now->sorted, name)];
        lp_json_push(&list,
                     json_pack("{s:o, s:s?, s:s}", "row", lp_json_count(question->row), "label",
                               name, "purpose", lp_purpose_names[question->purpose]));
    }
    return list;
}

/* A colour goes with a key, and so stays when classes are added. */
static json_t *classes_json(const lp_snapshot *now, const lp_keys *given) {
    static const char keys[] = LP_ANSWER_KEYS;
    json_t *list = json_array();
    for (size_t c = 0; c < now->sorted.names.count; c++) {
        const char *name = now->sorted.names.at[c], key[2] = {lp_keys_find(given, name)};
        const size_t colour = *key ? (size_t)(strchr(keys, *key) - keys) : c;
        lp_json_push(&list, json_pack("{s:s, s:s, s:s}", "name", name, "key", key, "colour",
                                      lp_colour(colour)));
    }
    return list;
}

static json_t *keys_json(const lp_keys *keys) {
    json_t *labels = json_object();
    for (const char *key = LP_ANSWER_KEYS; *key; key++)
        if (lp_keys_label(keys, *key))
            lp_json_set(&labels, (char[2]){*key}, json_string(lp_keys_label(keys, *key)));
    return labels;
}

static json_t *notes_json(lp_site *site) {
    LP_HOLD(&site->notes_lock);
    json_t *notes = json_array();
    for (size_t i = 0; i < site->notes.count; i++)
        lp_json_push(&notes, lp_json_text(site->notes.at[i]));
    return notes;
}

static lp_status send_state(lp_context *ctx, const lp_call *call, lp_step step) {
    const bool ready = call->site->ready;
    lp_keys *keys = &call->site->keys;
    LP_SNAPSHOT(now);
    LP_HOLD(&call->site->keys_lock);
    LP_TRY(lp_session_look(ctx, call->site->session, &now));
    lp_keys_update(keys, &now.classes);
    json_auto_t *state = json_pack("{s:o, s:b, s:o, s:o, s:o, s:o, s:[oo]}", "version",
                                   lp_json_count(now.version), "ready", ready, "questions",
                                   questions_json(&now), "classes", classes_json(&now, keys),
                                   "keys", keys_json(keys), "notes", notes_json(call->site), "step",
                                   lp_json_count(step.first), lp_json_count(step.count));
    return lp_json_print(ctx, call->reply, state);
}

/* With the version that the page has, the reply is null while that is the latest. */
lp_status lp_get_state(lp_context *ctx, const lp_call *call) {
    size_t version;
    LP_TRY(lp_session_version(ctx, call->site->session, &version));
    if (version != (size_t)json_integer_value(call->arguments))
        return send_state(ctx, call, (lp_step){0});
    fputs("null", call->reply);
    return LP_OK;
}

static lp_status malformed(lp_context *ctx) {
    return LP_FAIL(ctx, LP_BAD_OPTION, "the request is malformed");
}

static bool is_label(const json_t *value) {
    return json_is_null(value) || !lp_label_is_blank(json_string_value(value));
}

/* [{row, was, label}, ...], where null is no answer. */
lp_status lp_post_answers(lp_context *ctx, const lp_call *call) {
    const size_t count = json_array_size(call->arguments);
    if (!count)
        return malformed(ctx);
    LP_SCRATCH(scratch);
    lp_reply *replies;
    LP_NEW(ctx, &scratch, replies, count);
    for (size_t i = 0; i < count; i++) {
        const json_t *item = json_array_get(call->arguments, i);
        const json_t *was = json_object_get(item, "was"), *label = json_object_get(item, "label");
        size_t row;
        LP_TRY(lp_call_row(ctx, call, json_object_get(item, "row"), &row));
        if (!is_label(was) || !is_label(label))
            return malformed(ctx);
        replies[i] = (lp_reply){
            .row = row, .label = json_string_value(label), .was = json_string_value(was)};
    }
    lp_step step;
    LP_TRY(lp_session_answer_all(ctx, call->site->session, replies, count, &step));
    return send_state(ctx, call, step);
}

/* A step, as a change's reply gave it. */
lp_status lp_post_undo(lp_context *ctx, const lp_call *call) {
    json_int_t first, count;
    if (json_unpack((json_t *)call->arguments, "[II]", &first, &count) != 0)
        return malformed(ctx);
    LP_TRY(lp_session_undo(ctx, call->site->session, (lp_step){(size_t)first, (size_t)count}));
    return send_state(ctx, call, (lp_step){0});
}

/* {audit} */
lp_status lp_post_more(lp_context *ctx, const lp_call *call) {
    const bool audit = json_is_true(json_object_get(call->arguments, "audit"));
    lp_step step;
    LP_TRY(audit ? lp_session_audit(ctx, call->site->session, LP_AUDIT_ROWS, &step)
                 : lp_session_ask(ctx, call->site->session, LP_MORE_QUESTIONS, &step));
    return send_state(ctx, call, step);
}

/* {row} */
lp_status lp_post_mixed(lp_context *ctx, const lp_call *call) {
    size_t row;
    lp_step step;
    LP_TRY(lp_call_row(ctx, call, json_object_get(call->arguments, "row"), &row));
    LP_TRY(lp_session_split(ctx, call->site->session, row, &step));
    return send_state(ctx, call, step);
}
