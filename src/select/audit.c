/* The audit: uniformly random rows, whose answers measure the accuracy and never train. */
#include "select/select.h"

/* Keeps the draw apart from those of the other selectors, which start from the same seed. */
static const uint32_t stream = 0x9e3779b9;

static lp_status choose(lp_context *ctx, const lp_query *query, lp_selection *selection) {
    LP_SCRATCH(scratch);
    int32_t *order;
    lp_random random = lp_random_seeded(ctx->seed ^ stream);
    LP_TRY(lp_random_order(ctx, &scratch, &random, query->data->values.rows, &order));
    for (; selection->count < query->wanted; order++)
        if (!query->is_asked[*order])
            selection->rows[selection->count++] = *order;
    return LP_OK;
}

const lp_selector lp_selector_audit = {
    .choice = {"audit", .hidden = true}, .purpose = LP_AUDIT, .blind = true, .choose = choose};
