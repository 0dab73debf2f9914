#include "select/unsure.h"

#include <math.h>

static float negative_entropy(const float *probabilities, size_t classes) {
    float sum = 0;
    for (size_t c = 0; c < classes; c++)
        sum += probabilities[c] > 0 ? probabilities[c] * logf(probabilities[c]) : 0;
    return sum;
}

static lp_status choose(lp_context *ctx, const lp_query *query, lp_selection *selection) {
    return lp_take_least_sure(ctx, query, negative_entropy, selection);
}

const lp_selector lp_selector_entropy = {
    .choice = {"entropy", "the rows whose probabilities have the most entropy; starts at random"},
    .needs_fit = true,
    .choose = choose};
