#include "select/select.h"

static const lp_selector *const methods[] = {
    &lp_selector_kmeans,     &lp_selector_random,    &lp_selector_farthest, &lp_selector_typical,
    &lp_selector_margin,     &lp_selector_entropy,   &lp_selector_badge,    &lp_selector_probcover,
    &lp_selector_maxherding, &lp_selector_uncertain, &lp_selector_find,     &lp_selector_audit,
    &lp_selector_parts};
const lp_choices lp_selectors = LP_CHOICE_POINTERS("selection", methods);

lp_status lp_selector_for(lp_context *ctx, const lp_options *options, const lp_data *data,
                          const lp_answers *answers, const lp_selector **method) {
    LP_CHOOSE(ctx, &lp_selectors, options->select, *method);
    if ((*method)->later && lp_answers_differ(answers, data))
        *method = (*method)->later;
    if ((*method)->needs_fit && !lp_answers_differ(answers, data)) {
        lp_note(ctx, "`select=%s` needs answers in two classes, so this round's rows are random",
                options->select);
        *method = &lp_selector_random;
    }
    return LP_OK;
}

static lp_status list_asked(lp_context *ctx, lp_arena *arena, size_t rows, lp_query *query) {
    bool *is_asked;
    int32_t *asked;
    LP_TRY(lp_answers_mark(ctx, arena, query->answers, rows, &is_asked));
    LP_NEW(ctx, arena, asked, query->answers->count);
    for (size_t row = 0; row < rows; row++)
        if (is_asked[row])
            asked[query->asked_count++] = (int32_t)row;
    query->is_asked = is_asked;
    query->asked = asked;
    return LP_OK;
}

lp_status lp_select_rows(lp_context *ctx, const lp_selector *method, lp_query query,
                         lp_answers *questions) {
    const lp_data *data = query.data;
    const size_t wanted = query.wanted;
    LP_SCRATCH(scratch);
    lp_selection selection = {0};
    LP_TRY(lp_answers_check(ctx, query.answers, data));
    LP_TRY(list_asked(ctx, &scratch, data->values.rows, &query));
    query.wanted = lp_min(wanted, data->values.rows - query.asked_count);
    LP_NEW(ctx, &scratch, selection.rows, query.wanted);
    if (query.wanted)
        LP_TRY(method->choose(ctx, &query, &selection));
    for (size_t i = 0; i < selection.count; i++)
        LP_TRY(lp_answers_add(ctx, questions,
                              (lp_question){.row = (size_t)selection.rows[i],
                                            .purpose = method->purpose,
                                            .pool = selection.pool}));
    if (selection.count < wanted)
        lp_note(ctx, "%s: has only %zu distinct rows to ask about, not %zu", data->source,
                selection.count, wanted);
    return LP_OK;
}

void lp_selection_take_least(lp_selection *selection, const lp_clusters *clusters, size_t first,
                             const lp_rows *rows, const float *costs) {
    int32_t *best = selection->rows + selection->count;
    const size_t count = clusters->centres.rows - first;
    for (size_t c = 0; c < count; c++)
        best[c] = -1;
    for (size_t i = 0; i < rows->count; i++) {
        const size_t c = (size_t)clusters->of_row[i] - first;
        if (c < count && (best[c] < 0 || costs[i] < costs[best[c]]))
            best[c] = (int32_t)i;
    }
    for (size_t c = 0; c < count; c++)
        if (best[c] >= 0)
            selection->rows[selection->count++] = (int32_t)lp_rows_at(rows, (size_t)best[c]);
}
