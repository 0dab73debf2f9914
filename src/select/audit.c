/* The audit: uniformly random rows, whose answers measure the accuracy and never train. */
#include "select/select.h"

#include "answers/audit.h"

static lp_status choose(lp_context *ctx, const lp_query *query, lp_selection *selection) {
    LP_SCRATCH(scratch);
    size_t *order;
    LP_TRY(lp_audit_pool_of(ctx, query->data, query->answers, &selection->pool));
    LP_TRY(lp_audit_order(ctx, &scratch, query->data, selection->pool.seed, &order));
    for (; selection->count < query->wanted; order++)
        if (!query->is_asked[*order])
            selection->rows[selection->count++] = (int32_t)*order;
    return LP_OK;
}

const lp_selector lp_selector_audit = {
    .choice = {"audit", .hidden = true}, .purpose = LP_AUDIT, .blind = true, .choose = choose};
