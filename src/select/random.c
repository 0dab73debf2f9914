#include "select/select.h"

static lp_status choose(lp_context *ctx, const lp_query *query, lp_selection *selection) {
    const size_t rows = query->data->values.rows;
    LP_SCRATCH(scratch);
    bool *taken;
    LP_TRY(lp_answers_mark(ctx, &scratch, query->answers, rows, &taken));
    lp_random random = lp_random_seeded(ctx->seed);
    while (selection->count < query->wanted) {
        const size_t row = lp_random_below(&random, rows);
        if (!taken[row])
            selection->rows[selection->count++] = (int32_t)row;
        taken[row] = true;
    }
    return LP_OK;
}

const lp_selector lp_selector_random = {
    .choice = {"random", "uniformly random rows"}, .blind = true, .choose = choose};
