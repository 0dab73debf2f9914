#include "propagate/propagate.h"

static lp_status inherit(lp_context *ctx, const lp_seeds *seeds, lp_spread *spread) {
    LP_UNUSED(ctx);
    spread->groups = seeds->clusters->centres.rows;
    for (size_t row = 0; row < seeds->rows; row++) {
        spread->group_of[row] = seeds->clusters->of_row[row];
        spread->labels[row] = seeds->cluster_class[spread->group_of[row]];
        spread->remoteness[row] = seeds->clusters->squared[row];
    }
    return LP_OK;
}

const lp_propagator lp_propagator_cluster = {
    .choice = {"cluster", "each row takes its cluster's answer"},
    .needs_clusters = true,
    .spread = inherit};
