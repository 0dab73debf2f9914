/* Each node starts with the answer nearest to it. Then, round by round, the labels diffuse a little
 * and each node takes the one that it sees most of, which moves the borders to where the graph is
 * thin: the scheme of Merriman, Bence and Osher (1992). */
#include "propagate/scores.h"

#include "graph/lists.h"

#include <string.h>

enum { PROBES = 4 };

static const size_t round_count = 4;
static const size_t step_count = 6;

static lp_status start(lp_context *ctx, const lp_seeds *seeds, lp_matrix *values) {
    const lp_graph *graph = seeds->graph;
    LP_SCRATCH(scratch);
    int32_t *rows;
    LP_NEW(ctx, &scratch, rows, seeds->rows);
    lp_rows answered = {*seeds->space, rows, 0};
    for (size_t row = 0; row < seeds->rows; row++)
        if (seeds->answer_of[row] != LP_NO_CLASS)
            rows[answered.count++] = (int32_t)row;
    lp_lists lists;
    lp_neighbours nearest;
    LP_TRY(lp_lists_build(ctx, &scratch, &answered, &lists));
    LP_TRY(lp_lists_search(ctx, &scratch, &lists,
                           &(lp_rows){*seeds->space, graph->row_of, graph->nodes}, 1, PROBES,
                           &nearest));
    for (size_t node = 0; node < graph->nodes; node++)
        lp_float_row(values, node)[seeds->answer_of[lists.groups.members[nearest.index[node]]]] = 1;
    return LP_OK;
}

static void sharpen(const lp_context *ctx, size_t classes, lp_matrix *values) {
#pragma omp parallel for num_threads(ctx->threads) if (values->rows > 4096)
    for (size_t node = 0; node < values->rows; node++) {
        float *line = lp_float_row(values, node);
        const size_t best = lp_largest(line, classes);
        memset(line, 0, lp_row_size(values));
        line[best] = 1;
    }
}

static void sum_classes(const lp_matrix *values, double *masses) {
    const lp_kernels *kernels = lp_kernels_pick();
    memset(masses, 0, values->columns * sizeof *masses);
    for (size_t node = 0; node < values->rows; node++)
        kernels->add_scaled(lp_float_row(values, node), values->columns, 1, masses);
}

/* Diffusion wears small classes away; this gives each the mass that it started with. */
static void restore(lp_matrix *values, const double *masses, double *factors) {
    sum_classes(values, factors);
    for (size_t c = 0; c < values->columns; c++)
        factors[c] = factors[c] > 0 ? masses[c] / factors[c] : 0;
    for (size_t node = 0; node < values->rows; node++)
        for (size_t c = 0; c < values->columns; c++)
            lp_float_row(values, node)[c] *= (float)factors[c];
}

static lp_status correct(lp_context *ctx, const lp_seeds *seeds, lp_spread *spread) {
    LP_SCRATCH(scratch);
    lp_scores scores;
    double *masses, *spare;
    LP_TRY(lp_scores_new(ctx, &scratch, seeds, &scores));
    LP_NEW(ctx, &scratch, masses, scores.values.columns);
    LP_NEW(ctx, &scratch, spare, scores.values.columns);
    LP_TRY(start(ctx, seeds, &scores.values));
    lp_scores_clamp(seeds, &scores);
    sum_classes(&scores.values, masses);
    for (size_t round = 0; round < round_count; round++) {
        LP_TRY(lp_graph_diffuse(ctx, seeds->graph, step_count, scores.answered, &scores.values));
        restore(&scores.values, masses, spare);
        if (round + 1 < round_count)
            sharpen(ctx, seeds->classes, &scores.values);
        lp_scores_clamp(seeds, &scores);
    }
    return lp_scores_decide(ctx, seeds, &scores, spread);
}

const lp_propagator lp_propagator_graph = {
    .choice = {"graph", "to the nearest rows, then corrected over the neighbour graph"},
    .needs_space = true,
    .needs_graph = true,
    .spread = correct};
