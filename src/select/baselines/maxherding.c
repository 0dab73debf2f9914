/* MaxHerding (Bae, Noh and Sutherland, 2024): greedy coverage under a Gaussian kernel. The paper's
 * width is 1 on rows of norm 1; here it is the rows' root mean square distance from their mean. */
#include "select/baselines/herding.h"

#include "kernels/rows.h"

#include <float.h>
#include <math.h>

static lp_status choose(lp_context *ctx, const lp_query *query, lp_selection *selection) {
    LP_SCRATCH(scratch);
    lp_matrix x;
    lp_moments moments;
    LP_TRY(lp_herding_sample(ctx, &scratch, query, &x));
    const lp_rows rows = lp_all_rows(&x);
    LP_TRY(lp_rows_moments(ctx, &scratch, &rows, &moments));
    const float sharpness = 1 / fmaxf(lp_total_variance(&moments, x.columns), FLT_MIN);
    return lp_herd(ctx, query, (lp_similarity){.apply = lp_gaussian, .parameter = sharpness},
                   selection);
}

const lp_selector lp_selector_maxherding = {
    .choice = {"maxherding",
               "MaxHerding: the rows that add the most coverage under a Gaussian kernel"},
    .choose = choose};
