/* Margin sampling (Scheffer, Decomain and Wrobel, 2001). */
#include "select/unsure.h"

static lp_status choose(lp_context *ctx, const lp_query *query, lp_selection *selection) {
    return lp_take_least_sure(ctx, query, lp_lead, selection);
}

const lp_selector lp_selector_margin = {
    .choice = {"margin", "the rows whose two likeliest classes are closest; starts at random"},
    .needs_fit = true,
    .choose = choose};
