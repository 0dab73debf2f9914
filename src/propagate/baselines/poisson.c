/* Poisson learning (Calder, Cook, Thorpe and Slepčev, 2020): the answers, less their mean, are
 * sources in (D - W) U = B. Each part of the graph is a problem of its own.
 *
 * As in the paper, the iteration stops once a walk from the answers has mixed. In the exact
 * solution an answer in a nearly cut-off corner drives its class far up there and, since the scores
 * add up to zero, down everywhere else. */
#include "propagate/baselines/poisson.h"

#include <float.h>

enum { LEAST_STEPS = 50, MOST_STEPS = 1000 };

lp_status lp_poisson_sources(lp_context *ctx, lp_arena *arena, const lp_seeds *seeds,
                             lp_scores *scores) {
    const lp_graph *graph = seeds->graph;
    const size_t classes = seeds->classes;
    LP_SCRATCH(scratch);
    float *sums, *counts;
    LP_TRY(lp_scores_new(ctx, arena, seeds, scores));
    LP_NEW_GRID(ctx, &scratch, sums, graph->parts, classes);
    LP_NEW(ctx, &scratch, counts, graph->parts);
    for (size_t node = 0; node < graph->nodes; node++) {
        const size_t part = (size_t)graph->part_of[node];
        counts[part] += scores->answered[node] ? 1 : 0;
        for (size_t c = 0; scores->answered[node] && c < classes; c++)
            sums[part * classes + c] += lp_float_row(&scores->values, node)[c];
    }
    for (size_t node = 0; node < graph->nodes; node++) {
        const size_t part = (size_t)graph->part_of[node];
        for (size_t c = 0; scores->answered[node] && c < classes; c++)
            lp_float_row(&scores->values, node)[c] -= sums[part * classes + c] / counts[part];
    }
    return LP_OK;
}

/* A part whose answers all agree has no sources, and takes their class. */
static lp_status fill_unanimous(lp_context *ctx, const lp_seeds *seeds, lp_scores *scores) {
    const lp_graph *graph = seeds->graph;
    LP_SCRATCH(scratch);
    int32_t *class_of;
    bool *mixed;
    LP_NEW(ctx, &scratch, class_of, graph->parts);
    LP_NEW(ctx, &scratch, mixed, graph->parts);
    for (size_t i = 0; i < scores->count; i++)
        class_of[graph->part_of[graph->node_of[scores->rows[i]]]] =
            seeds->answer_of[scores->rows[i]];
    for (size_t i = 0; i < scores->count; i++) {
        const int32_t part = graph->part_of[graph->node_of[scores->rows[i]]];
        mixed[part] |= class_of[part] != seeds->answer_of[scores->rows[i]];
    }
    for (size_t node = 0; node < graph->nodes; node++)
        if (!mixed[graph->part_of[node]])
            lp_float_row(&scores->values, node)[class_of[graph->part_of[node]]] = FLT_MAX;
    return LP_OK;
}

/* The walk's chances over the degrees, less their limit. They take the same steps as the scores, in
 * the column after those. */
static lp_status start_walk(lp_context *ctx, const lp_seeds *seeds, const lp_scores *sources,
                            lp_matrix *u) {
    const lp_graph *graph = seeds->graph;
    LP_SCRATCH(scratch);
    double *volumes, *masses;
    LP_NEW(ctx, &scratch, volumes, graph->parts);
    LP_NEW(ctx, &scratch, masses, graph->parts);
    for (size_t node = 0; node < graph->nodes; node++) {
        volumes[graph->part_of[node]] += graph->degrees[node];
        masses[graph->part_of[node]] += sources->counts[node];
    }
    for (size_t node = 0; node < graph->nodes; node++) {
        const int32_t part = graph->part_of[node];
        lp_float_row(u, node)[seeds->classes] =
            (float)((sources->counts[node] / graph->degrees[node] - masses[part] / volumes[part]) /
                    (double)sources->count);
    }
    return LP_OK;
}

static bool has_mixed(const lp_seeds *seeds, const lp_matrix *u) {
    for (size_t node = 0; node < u->rows; node++)
        if (fabsf(lp_float_row(u, node)[seeds->classes]) * seeds->graph->degrees[node] >
            1 / (float)u->rows)
            return false;
    return true;
}

lp_status lp_poisson_scores(lp_context *ctx, lp_arena *arena, const lp_seeds *seeds,
                            lp_scores *scores) {
    const lp_graph *graph = seeds->graph;
    lp_matrix u;
    LP_TRY(lp_poisson_sources(ctx, arena, seeds, scores));
    LP_TRY(lp_graph_values_new(ctx, arena, graph, seeds->classes + 1, &u));
    LP_TRY(start_walk(ctx, seeds, scores, &u));
    for (size_t step = 0; step < MOST_STEPS && (step < LEAST_STEPS || !has_mixed(seeds, &u));
         step++) {
        LP_TRY(lp_progress(ctx, "propagating", (double)step / MOST_STEPS));
        LP_TRY(lp_graph_walk(ctx, graph, 1, &u));
        for (size_t i = 0; i < scores->count; i++) {
            const size_t node = (size_t)graph->node_of[scores->rows[i]];
            for (size_t c = 0; c < seeds->classes; c++)
                lp_float_row(&u, node)[c] += lp_float_row(&scores->values, node)[c] /
                                             (graph->degrees[node] * scores->counts[node]);
        }
    }
    scores->values = u;
    return fill_unanimous(ctx, seeds, scores);
}

static lp_status solve(lp_context *ctx, lp_arena *arena, const lp_seeds *seeds, lp_spread *spread) {
    LP_UNUSED(arena);
    LP_SCRATCH(scratch);
    lp_scores scores;
    LP_TRY(lp_poisson_scores(ctx, &scratch, seeds, &scores));
    return lp_scores_decide(ctx, seeds, &scores, spread);
}

const lp_propagator lp_propagator_poisson = {
    .choice = {"poisson", "Poisson learning (Calder et al.)"},
    .needs_graph = true,
    .spread = solve};
