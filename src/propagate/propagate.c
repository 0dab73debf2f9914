#include "propagate/propagate.h"

#include "base/groups.h"

#include <gsl/gsl_statistics_float.h>

static const lp_propagator none = {.choice = {"none", "train on the answers alone"}};

static const lp_propagator *const methods[] = {&none,
                                               &lp_propagator_cluster,
                                               &lp_propagator_committee,
                                               &lp_propagator_graph,
                                               &lp_propagator_laplace,
                                               &lp_propagator_spreading,
                                               &lp_propagator_poisson,
                                               &lp_propagator_poisson_mbo,
                                               &lp_propagator_self_training};

const lp_choices lp_propagators = LP_CHOICE_POINTERS("propagation", methods);

lp_status lp_propagate(lp_context *ctx, lp_arena *arena, const lp_propagator *method,
                       const lp_seeds *seeds, lp_spread *spread) {
    spread->groups = 1;
    LP_NEW(ctx, arena, spread->labels, seeds->rows);
    LP_NEW(ctx, arena, spread->remoteness, seeds->rows);
    LP_NEW(ctx, arena, spread->group_of, seeds->rows);
    if (method->spread)
        LP_TRY(method->spread(ctx, arena, seeds, spread));
    for (size_t row = 0; row < seeds->rows; row++)
        if (!method->spread || seeds->answer_of[row] != LP_NO_CLASS)
            spread->labels[row] = seeds->answer_of[row];
    return LP_OK;
}

lp_status lp_reached_parts(lp_context *ctx, lp_arena *arena, const lp_seeds *seeds,
                           bool **reached) {
    const lp_graph *graph = seeds->graph;
    LP_NEW(ctx, arena, *reached, graph->parts);
    for (size_t row = 0; row < seeds->rows; row++)
        if (seeds->answer_of[row] != LP_NO_CLASS)
            (*reached)[graph->part_of[graph->node_of[row]]] = true;
    return LP_OK;
}

lp_status lp_spread_keep(lp_context *ctx, const lp_spread *spread, size_t rows, double percentile,
                         bool *kept) {
    LP_SCRATCH(scratch);
    lp_groups groups;
    float *all_values;
    LP_TRY(lp_groups_build(ctx, &scratch, spread->group_of, rows, spread->groups, &groups));
    LP_NEW(ctx, &scratch, all_values, rows);
#pragma omp parallel for num_threads(ctx->threads) schedule(dynamic) if (rows > 4096)
    for (size_t group = 0; group < groups.count; group++) {
        const int32_t *members = lp_group_members(&groups, group);
        const size_t size = lp_group_size(&groups, group);
        float *values = all_values + groups.starts[group];
        if (!size)
            continue;
        for (size_t i = 0; i < size; i++)
            values[i] = spread->remoteness[members[i]];
        /* An interpolated percentile keeps the same rows as the value just below it. */
        const size_t rank = (size_t)(percentile * (double)(size - 1) / 100);
        const float limit = gsl_stats_float_select(values, 1, size, rank);
        for (size_t i = 0; i < size; i++)
            kept[members[i]] = spread->labels[members[i]] != LP_NO_CLASS &&
                               spread->remoteness[members[i]] <= limit;
    }
    return LP_OK;
}
