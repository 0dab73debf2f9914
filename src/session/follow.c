/* Questions that follow the answers. After a first batch that spreads over the pool, a small one is
 * chosen whenever no more than a batch is waiting, so the person has questions to answer meanwhile.
 *
 * Annotators who do not see each other's files would be asked the same. So each takes a neighbour
 * of its own for every chosen row, and one question in ten comes from an order that all share. */
#include "session/session.h"

#include "answers/annotators.h"
#include "answers/audit.h"
#include "base/lookup.h"

enum { FIRST_BATCH = 20, LEAST_BATCH = 5, ANSWERS_A_QUESTION = 20, OVERLAP = 10 };

static const uint32_t overlap_seed = 0x6b617070; /* Any that no audit is likely to have. */

typedef struct batch {
    lp_session *session;
    lp_overview now;
    bool *is_own, *is_asked; /* For each row. */
    lp_change *changes;
    size_t count, wanted;
} batch;

static void batch_clear(batch *b) {
    lp_overview_clear(&b->now);
}

static void add(batch *b, lp_question question, bool claimed) {
    b->changes[b->count++] =
        lp_session_signed(b->session, (lp_change){.row = question.row,
                                                  .before.asked = claimed,
                                                  .after = lp_question_standing(&question)});
    b->is_own[question.row] = b->is_asked[question.row] = true;
}

/* An open question that is nobody's, as `select` leaves them. */
static bool is_unclaimed(const lp_session *session, const lp_question *line) {
    return session->log.annotator && !line->annotator && lp_question_is_open(line);
}

static void claim(batch *b) {
    const lp_answers *lines = b->now.lines;
    for (size_t i = 0; i < lines->count && b->count < b->wanted; i++)
        if (is_unclaimed(b->session, &lines->at[i]) && !b->is_own[lines->at[i].row])
            add(b, lines->at[i], true);
}

static lp_status add_overlap(lp_context *ctx, batch *b) {
    const size_t asked = b->now.own->count, rows = b->session->data->values.rows;
    size_t due = (asked + b->wanted) / OVERLAP - asked / OVERLAP, *order;
    if (!due)
        return LP_OK;
    LP_TRY(lp_audit_order(ctx, &b->now.arena, b->session->data, overlap_seed, &order));
    for (size_t i = 0; i < rows && due && b->count < b->wanted; i++)
        if (!b->is_own[order[i]]) {
            add(b, (lp_question){.row = order[i]}, false);
            due--;
        }
    return LP_OK;
}

/* Of a row and its neighbours, the one that comes first in an order of the annotator's own. */
static size_t own_neighbour(const batch *b, const lp_graph *graph, size_t row) {
    if (!graph->nodes)
        return row;
    const uint64_t name = lp_key_of_text(b->session->log.annotator);
    const int32_t node = graph->node_of[row];
    for (size_t edge = graph->starts[node]; edge < graph->starts[node + 1]; edge++) {
        const size_t other = (size_t)graph->row_of[graph->ends[edge]];
        if (!b->is_asked[other] &&
            (b->is_asked[row] || lp_key_of_pair(name, other) < lp_key_of_pair(name, row)))
            row = other;
    }
    return row;
}

static lp_status add_chosen(lp_context *ctx, batch *b) {
    lp_session *session = b->session;
    const lp_prepared *prepared;
    LP_AUTO(lp_answers_release) lp_answers *chosen = NULL;
    LP_TRY(lp_answers_new(ctx, &chosen));
    LP_TRY(lp_session_choose(ctx, session, b->wanted - b->count, chosen));
    LP_TRY(lp_session_prepared(ctx, session, &prepared));
    for (size_t i = 0; i < chosen->count; i++) {
        lp_question question = chosen->at[i];
        if (session->log.annotator)
            question.row = own_neighbour(b, &prepared->graph, question.row);
        if (!b->is_asked[question.row])
            add(b, question, false);
    }
    return LP_OK;
}

/* A selection that never looks at answers, or whose clusters are to carry them, is made whole. */
static lp_status count_wanted(lp_context *ctx, size_t skipped, bool at_once, batch *b) {
    const lp_options *options = &b->session->options;
    const lp_selector *selector;
    const lp_propagator *propagator;
    LP_CHOOSE(ctx, &lp_selectors, options->select, selector);
    LP_CHOOSE(ctx, &lp_propagators, options->propagate, propagator);
    const size_t asked = b->now.own->count, owed = b->session->owed;
    const size_t size = lp_min(lp_max(asked / ANSWERS_A_QUESTION, LEAST_BATCH), LP_MORE_QUESTIONS);
    if (at_once || propagator->needs_clusters || !(selector->later || selector->needs_fit))
        b->wanted = owed;
    else if (asked < FIRST_BATCH && !lp_answers_differ(b->now.settled, b->session->data))
        b->wanted = lp_min(owed, FIRST_BATCH - asked);
    else if (lp_answers_open(b->now.own) <= skipped + size)
        b->wanted = lp_min(owed, size);
    return LP_OK;
}

static lp_status follow(lp_context *ctx, lp_session *session, size_t skipped, bool at_once,
                        lp_step *step) {
    const size_t rows = session->data->values.rows;
    LP_HOLD(&session->follow_lock);
    LP_AUTO(batch_clear) batch b = {.session = session};
    if (step)
        *step = (lp_step){0};
    LP_TRY(lp_session_overview(ctx, session, &b.now));
    LP_TRY(count_wanted(ctx, skipped, at_once, &b));
    if (!b.wanted)
        return LP_OK;
    LP_TRY(lp_answers_mark(ctx, &b.now.arena, b.now.own, rows, &b.is_own));
    LP_TRY(lp_answers_mark(ctx, &b.now.arena, b.now.lines, rows, &b.is_asked));
    LP_NEW(ctx, &b.now.arena, b.changes, lp_min(b.wanted, rows));
    if (session->log.annotator) {
        LP_TRY(add_overlap(ctx, &b));
        claim(&b);
    }
    if (b.count < b.wanted)
        LP_TRY(add_chosen(ctx, &b));
    /* Whoever sees the new questions must not count them as owed too. */
    const size_t paid = b.count ? b.count : session->owed;
    session->owed -= paid;
    const lp_status status = lp_session_change(ctx, session, b.changes, b.count, false, step);
    session->owed += status == LP_OK ? 0 : paid;
    return status;
}

void lp_session_plan(lp_session *session, size_t count) {
    session->owed += count;
}

lp_status lp_session_follow(lp_context *ctx, lp_session *session, size_t skipped, lp_step *step) {
    return follow(ctx, session, skipped, false, step);
}

lp_status lp_session_begin(lp_context *ctx, lp_session *session, bool at_once) {
    LP_OVERVIEW(now);
    LP_TRY(lp_session_overview(ctx, session, &now));
    const size_t asked = lp_answers_tally(now.own, LP_TRAIN).asked,
                 budget = session->options.budget;
    size_t unclaimed = 0;
    for (size_t i = 0; i < now.lines->count; i++)
        unclaimed += is_unclaimed(session, &now.lines->at[i]);
    const size_t owed = lp_max(budget - lp_min(asked, budget), unclaimed);
    const bool stuck =
        !owed && !lp_answers_open(now.own) && !lp_answers_differ(now.settled, session->data);
    lp_session_plan(session, stuck ? LP_MORE_QUESTIONS : owed);
    return follow(ctx, session, 0, at_once, NULL);
}
