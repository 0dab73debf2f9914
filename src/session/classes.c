/* The classes that a person picks from: offering them, showing them, and renaming them. */
#include "session/session.h"

#include "answers/annotators.h"

void lp_overview_clear(lp_overview *overview) {
    lp_answers_free(overview->lines);
    lp_answers_free(overview->settled);
    lp_answers_free(overview->own);
    lp_arena_clear(&overview->arena);
    *overview = (lp_overview){0};
}

lp_status lp_session_overview(lp_context *ctx, lp_session *session, lp_overview *overview) {
    const lp_data *data = session->data;
    lp_answer_log *log = &session->log;
    LP_OVERVIEW(now);
    {
        LP_HOLD(&session->log_lock);
        LP_TRY(lp_log_refresh(ctx, log));
        LP_TRY(lp_answers_copy(ctx, log->answers, &now.lines));
        LP_TRY(lp_slots_deal(ctx, &now.arena, data, now.lines, &log->offers, &now.slots));
        now.version = log->version;
    }
    LP_TRY(lp_answers_settle(ctx, data, now.lines, &now.settled));
    LP_TRY(lp_answers_of(ctx, data, now.lines, log->annotator, &now.own));
    lp_overview_clear(overview);
    *overview = now;
    now.lines = now.settled = now.own = NULL;
    now.arena = (lp_arena){0};
    return LP_OK;
}

lp_status lp_session_offer(lp_context *ctx, lp_session *session, const char *list) {
    lp_answer_log *log = &session->log;
    LP_HOLD(&session->log_lock);
    for (size_t length; list && *(list += strspn(list, ", ")); list += length) {
        lp_offer offer = {0};
        for (length = strcspn(list, ","); list[length - 1] == ' ';)
            length--;
        LP_TRY(lp_format(ctx, &session->arena, &offer.name, "%.*s", (int)length, list));
        LP_TRY(lp_label_check(ctx, offer.name));
        if (!lp_label_is_blank(offer.name))
            LP_TRY(lp_buffer_append(ctx, &session->arena, &log->offers, &offer, sizeof offer));
    }
    LP_SCRATCH(scratch);
    lp_slots slots;
    LP_TRY(lp_slots_deal(ctx, &scratch, session->data, log->answers, &log->offers, &slots));
    lp_offer *offers = log->offers.data;
    for (size_t i = 0; i < log->offers.size / sizeof *offers; i++)
        offers[i].slot = slots.of_class[lp_classes_find(&slots.classes, offers[i].name)];
    log->keeps_slots = true;
    return LP_OK;
}

static lp_status rename_offers(lp_context *ctx, lp_session *session, const char *from,
                               const char *to) {
    LP_HOLD(&session->log_lock);
    lp_offer *offers = session->log.offers.data;
    for (size_t i = 0; i < session->log.offers.size / sizeof *offers; i++)
        if (lp_classes_agree(&session->data->classes, offers[i].name, from))
            LP_TRY(lp_copy_text(ctx, &session->arena, to, &offers[i].name));
    return LP_OK;
}

/* A renamed class keeps its slot, and a merged one takes the other's. */
lp_status lp_session_rename(lp_context *ctx, lp_session *session, const char *from, const char *to,
                            lp_step *step) {
    if (lp_label_is_blank(from) || lp_label_is_blank(to))
        return LP_FAIL(ctx, LP_BAD_OPTION, "a class needs a name");
    LP_TRY(lp_label_check(ctx, to));
    LP_OVERVIEW(now);
    LP_TRY(lp_session_overview(ctx, session, &now));
    const lp_classes *classes = &now.slots.classes;
    const int32_t class = lp_classes_find(classes, from), other = lp_classes_find(classes, to);
    if (class == LP_NO_CLASS)
        return LP_FAIL(ctx, LP_BAD_INPUT, "there is no class '%s'", from);
    const bool merges = other != LP_NO_CLASS && other != class &&
                        lp_classes_agree(classes, classes->names.at[other], to);
    lp_change *changes;
    size_t count = 0;
    LP_NEW(ctx, &now.arena, changes, now.lines->count);
    for (size_t i = 0; i < now.lines->count; i++) {
        if (now.slots.class_of_line[i] != class)
            continue;
        const lp_standing before = lp_question_standing(&now.lines->at[i]);
        lp_change *change = &changes[count++];
        *change = (lp_change){
            .row = now.lines->at[i].row, .before = before, .after = before, .by = before.annotator};
        change->after.label = merges ? classes->names.at[other] : to;
        change->after.slot =
            session->log.keeps_slots ? now.slots.of_class[merges ? other : class] : 0;
    }
    LP_TRY(rename_offers(ctx, session, from, merges ? classes->names.at[other] : to));
    return lp_session_change(ctx, session, changes, count, true, step);
}
