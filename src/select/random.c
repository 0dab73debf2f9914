#include "select/select.h"

static lp_status choose(lp_context *ctx, lp_arena *arena, const lp_request *request,
                        lp_selection *selection) {
    LP_UNUSED(arena);
    const size_t rows = request->prepared->features.rows;
    LP_SCRATCH(scratch);
    bool *taken;
    LP_NEW(ctx, &scratch, taken, rows);
    for (size_t i = 0; i < request->asked_count; i++)
        taken[request->asked[i]] = true;
    lp_random random = lp_random_seeded(ctx->seed);
    while (selection->count < request->asked_count + request->wanted) {
        const size_t row = lp_random_below(&random, rows);
        if (!taken[row])
            selection->rows[selection->count++] = (int32_t)row;
        taken[row] = true;
    }
    return LP_OK;
}

const lp_selector lp_selector_random = {{"random", "uniformly random rows"}, false, choose};
