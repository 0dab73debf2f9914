#include "experiment/simulate.h"

#include "experiment/protocol.h"

#include <math.h>

/* A slip names another class of the answers; the rest of the labels stay unread. */
static lp_status add_slips(lp_context *ctx, lp_snapshot *now, double noise, lp_reply *replies,
                           size_t count) {
    lp_arena *arena = &now->answers->arena;
    lp_classes *classes = &now->classes;
    for (size_t i = 0; i < count; i++)
        LP_TRY(lp_classes_add(ctx, arena, classes, replies[i].label, &(int32_t){0}));
    /* Counted from the first answer, so that short rounds add up to the share too. */
    const size_t kinds = classes->names.count, all = now->answers->count;
    const size_t slips = lp_min(
        count, (size_t)(lround(noise * (double)all) - lround(noise * (double)(all - count))));
    lp_random random = lp_random_seeded(ctx->seed ^ 0x5bd1e995 ^ (uint32_t)all);
    int32_t *order;
    LP_TRY(lp_random_order(ctx, arena, &random, count, &order));
    for (size_t i = 0; kinds > 1 && i < slips; i++) {
        lp_reply *reply = &replies[order[i]];
        const size_t right = (size_t)lp_classes_find(classes, reply->label);
        reply->label = classes->names.at[(right + 1 + lp_random_below(&random, kinds - 1)) % kinds];
    }
    return LP_OK;
}

static lp_status answer(lp_context *ctx, lp_session *session, lp_step step) {
    LP_SCRATCH(scratch);
    lp_reply *replies;
    LP_NEW(ctx, &scratch, replies, step.count);
    for (size_t i = 0; i < step.count; i++) {
        replies[i].row = lp_session_row(session, step, i);
        replies[i].label = lp_data_label(session->data, replies[i].row);
    }
    LP_SNAPSHOT(now);
    if (session->options.noise > 0) {
        LP_TRY(lp_session_look(ctx, session, &now));
        LP_TRY(add_slips(ctx, &now, session->options.noise, replies, step.count));
    }
    return lp_session_answer_all(ctx, session, replies, step.count, NULL);
}

lp_status lp_simulate_round(lp_context *ctx, lp_session *session, const lp_own_method *own,
                            size_t count, size_t *asked) {
    LP_AUTO(lp_answers_release) lp_answers *questions = NULL;
    lp_step step;
    if (own && own->select) {
        LP_TRY(lp_own_select(ctx, session, own, count, &questions));
        LP_TRY(lp_session_add(ctx, session, questions, NULL, &step));
    } else {
        LP_TRY(lp_session_ask(ctx, session, count, &step));
    }
    *asked = step.count;
    return answer(ctx, session, step);
}

lp_status lp_simulate(lp_context *ctx, lp_session *session, const lp_own_method *own,
                      size_t count) {
    const size_t rounds = lp_min(session->options.rounds, count);
    for (size_t round = 0, wanted = 0, asked = 0; round < rounds && asked == wanted; round++) {
        wanted = count * (round + 1) / rounds - count * round / rounds;
        LP_TRY(lp_simulate_round(ctx, session, own, wanted, &asked));
    }
    return LP_OK;
}

lp_status lp_simulate_per_class(lp_context *ctx, lp_session *session, size_t per_class) {
    LP_AUTO(lp_answers_release) lp_answers *questions = NULL;
    lp_step step;
    LP_TRY(lp_draw_per_class(ctx, session->data, per_class, &questions));
    LP_TRY(lp_session_add(ctx, session, questions, NULL, &step));
    return answer(ctx, session, step);
}
