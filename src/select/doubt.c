/* An answer is doubted as far as the committee, without that answer, favours another class. One
 * that a person has confirmed is not doubted at all. */
#include "select/doubt.h"

#include <math.h>
#include <stdlib.h>

enum { LEAST_CHECKED = 10 };

static const float strong_doubt = 0.875F;

static lp_doubt judge(const lp_doubts *doubts, size_t row, size_t own, const float *held_out,
                      size_t classes) {
    size_t rival = own ? 0 : 1;
    for (size_t c = rival; c < classes; c++)
        rival = c != own && held_out[c] > held_out[rival] ? c : rival;
    const float doubt = fminf(fmaxf((1 + held_out[rival] - held_out[own]) / 2, 0), 1);
    return (lp_doubt){.row = row,
                      .label = doubts->classes.at[own],
                      .suggested = doubts->classes.at[doubt > 0.5F ? rival : own],
                      .doubt = doubt,
                      .strong = doubt >= strong_doubt};
}

static int by_doubt(const void *first, const void *second) {
    const lp_doubt *a = first, *b = second;
    return a->doubt != b->doubt ? (a->doubt < b->doubt) - (a->doubt > b->doubt)
                                : (a->row > b->row) - (a->row < b->row);
}

static lp_status rank(lp_context *ctx, const lp_fit *fit, size_t rows, lp_doubts *doubts) {
    const lp_matrix *held_out = &fit->spread.held_out;
    for (size_t c = 0; c < fit->learned; c++)
        LP_TRY(lp_texts_add(ctx, &doubts->arena, &doubts->classes, fit->classes.names.at[c]));
    LP_NEW(ctx, &doubts->arena, doubts->at, held_out->rows);
    LP_SCRATCH(scratch);
    bool *confirmed;
    LP_NEW(ctx, &scratch, confirmed, rows);
    for (size_t i = 0; i < fit->answers->count; i++)
        confirmed[fit->answers->at[i].row] |= fit->answers->at[i].confirmed;
    for (size_t row = 0; row < rows; row++) {
        if (fit->answer_of[row] == LP_NO_CLASS)
            continue;
        lp_doubt *doubt = &doubts->at[doubts->count];
        *doubt = judge(doubts, row, (size_t)fit->answer_of[row],
                       lp_float_row(held_out, doubts->count++), fit->learned);
        if (confirmed[row])
            *doubt = (lp_doubt){.row = row, .label = doubt->label, .suggested = doubt->label};
        doubts->strong += doubt->strong;
    }
    qsort(doubts->at, doubts->count, sizeof *doubts->at, by_doubt);
    doubts->worth_checking = lp_min(doubts->count, lp_max(doubts->strong, LEAST_CHECKED));
    return LP_OK;
}

lp_status lp_doubts_find(lp_context *ctx, lp_workspace *work, const lp_options *options,
                         const lp_answers *answers, const lp_fit *fit, lp_doubts **doubts) {
    LP_AUTO(lp_doubts_release) lp_doubts *found = NULL;
    LP_AUTO(lp_fit_release) lp_fit *own = NULL;
    LP_NEW_OBJECT(ctx, found);
    if ((!fit || !fit->spread.held_out.values) &&
        lp_answers_differ(answers, work->prepared->data)) {
        lp_options committee = *options;
        committee.propagate = lp_propagator_committee.choice.name;
        LP_TRY(lp_fit_spread(ctx, work, &committee, answers, &own));
        fit = own;
    }
    if (fit)
        LP_TRY(rank(ctx, fit, work->prepared->features.rows, found));
    *doubts = LP_TAKE(found);
    return LP_OK;
}

size_t lp_doubts_count(const lp_doubts *doubts) {
    return doubts->count;
}

lp_doubt lp_doubts_at(const lp_doubts *doubts, size_t index) {
    return doubts->at[index];
}

void lp_doubts_free(lp_doubts *doubts) {
    if (doubts)
        lp_arena_clear(&doubts->arena);
}
