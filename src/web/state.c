/* The answers file as the page sees it. There may be tens of thousands of answers, so they go as
 * flat lists of numbers, in which a class is its place in natural order. */
#include "web/routes.h"

#include "render/marks.h"
#include "report/agreement.h"
#include "web/keys.h"

#include <string.h>

/* A colour goes with a slot, and so stays. Beyond the palette, hues lie the golden angle apart. */
static json_t *colour_json(const char *name, size_t slot) {
    if (slot <= LP_DIGIT_SLOTS && *name == LP_SLOT_DIGITS[slot - 1] && !name[1])
        return json_string(lp_colour(slot)); /* As in a report, 0 has the first. */
    return slot <= LP_COLOURS
               ? json_string(lp_colour(slot - 1))
               : json_sprintf("hsl(%zu 62%% %zu%%)", slot * 275 / 2 % 360, 42 + slot % 3 * 11);
}

static json_t *classes_json(const lp_slots *slots, const lp_keys *keys, int32_t *place_of) {
    json_t *list = json_array();
    for (size_t place = 0; place < slots->classes.names.count; place++) {
        const int32_t class = lp_classes_at(&slots->classes, place);
        const uint16_t slot = slots->of_class[class];
        place_of[class] = (int32_t)place;
        lp_json_push(&list,
                     json_pack("{s:s, s:i, s:s, s:o}", "name", slots->classes.names.at[class],
                               "slot", slot, "key", (char[2]){lp_keys_find(keys, slot)}, "colour",
                               colour_json(slots->classes.names.at[class], slot)));
    }
    return list;
}

static json_t *keys_json(const lp_keys *keys) {
    json_t *labels = json_object();
    for (const char *key = LP_SLOT_DIGITS; *key; key++)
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

static json_t *stage_json(lp_site *site) {
    LP_HOLD(&site->notes_lock);
    return lp_json_text(site->stage);
}

static json_t *changed_json(lp_session *session, lp_step step) {
    json_t *rows = json_array();
    for (size_t i = 0; i < step.count; i++)
        lp_json_push(&rows, lp_json_count(lp_session_row(session, step, i)));
    return rows;
}

/* `own` has the row, class, purpose and confirmation of each of the person's questions. `settled`
 * has the row and class of each answer that is not as there. No class is -1. */
static lp_status print_answers(lp_context *ctx, FILE *reply, const lp_data *data, lp_overview *now,
                               const int32_t *place_of) {
    const lp_classes *classes = &now->slots.classes;
    const char **own_label, *comma = "";
    LP_NEW(ctx, &now->arena, own_label, data->values.rows);
    fputs("\"own\":[", reply);
    for (size_t i = 0; i < now->own->count; i++) {
        const lp_question *q = &now->own->at[i];
        own_label[q->row] = q->label;
        fprintf(reply, "%s%zu,%d,%d,%d", i ? "," : "", q->row,
                q->label ? place_of[lp_classes_find(classes, q->label)] : -1, q->purpose,
                q->confirmed);
    }
    fputs("],\"settled\":[", reply);
    for (size_t i = 0; i < now->settled->count; i++) {
        const char *label = now->settled->at[i].label, *own = own_label[now->settled->at[i].row];
        if (label && own ? strcmp(label, own) == 0 : label == own)
            continue;
        fprintf(reply, "%s%zu,%d", comma, now->settled->at[i].row,
                label ? place_of[lp_classes_find(classes, label)] : -1);
        comma = ",";
    }
    fputc(']', reply);
    return LP_OK;
}

lp_status lp_send_state(lp_context *ctx, const lp_call *call, lp_step step) {
    lp_session *session = call->site->session;
    const bool ready = call->site->ready;
    LP_OVERVIEW(now);
    int32_t *place_of;
    json_t *agreement;
    LP_TRY(lp_session_overview(ctx, session, &now));
    LP_NEW(ctx, &now.arena, place_of, now.slots.classes.names.count);
    LP_TRY(lp_agreement_json(ctx, session->data, now.lines, &agreement));
    const lp_keys keys = lp_keys_of(&now.slots);
    const size_t checked = lp_answers_tally(now.settled, LP_TRAIN).answered +
                           lp_answers_tally(now.settled, LP_AUDIT).answered;
    json_auto_t *state = json_pack(
        "{s:o, s:b, s:o, s:o, s:o, s:o, s:[sss], s:o, s:o, s:o, s:o}", "version",
        lp_json_count(now.version), "ready", ready, "owed", lp_json_count(session->owed), "checked",
        lp_json_count(checked), "classes", classes_json(&now.slots, &keys, place_of), "keys",
        keys_json(&keys), "purposes", lp_purpose_names[0], lp_purpose_names[1], lp_purpose_names[2],
        "agreement", agreement, "stage", stage_json(call->site), "notes", notes_json(call->site),
        "changed", changed_json(session, step));
    fputc('{', call->reply);
    if (json_dumpf(state, call->reply, JSON_COMPACT | JSON_EMBED) != 0)
        return LP_FAIL(ctx, LP_NO_MEMORY, "out of memory");
    fputc(',', call->reply);
    LP_TRY(print_answers(ctx, call->reply, session->data, &now, place_of));
    fputc('}', call->reply);
    return LP_OK;
}

/* With the version that the page has, the reply is null while that is the latest. */
lp_status lp_get_state(lp_context *ctx, const lp_call *call) {
    size_t version;
    LP_TRY(lp_session_version(ctx, call->site->session, &version));
    if (version != (size_t)json_integer_value(call->arguments))
        return lp_send_state(ctx, call, (lp_step){0});
    fputs("null", call->reply);
    return LP_OK;
}
