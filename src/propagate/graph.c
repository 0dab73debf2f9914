/* Each node starts with the answer nearest to it. Then, round by round, the labels diffuse a little
 * and each node takes the one that it sees most of, which moves the borders to where the graph is
 * thin: the scheme of Merriman, Bence and Osher (1992). */
#include "propagate/scores.h"

#include "graph/lists.h"

#include <string.h>

enum { ROUNDS = 4, STEPS = 6 };

static lp_status start(lp_context *ctx, const lp_seeds *seeds, lp_scores *scores) {
    const lp_graph *graph = seeds->graph;
    const lp_rows answered = {*seeds->space, scores->rows, scores->count};
    LP_SCRATCH(scratch);
    lp_lists lists;
    lp_neighbours nearest;
    LP_TRY(lp_lists_build(ctx, &scratch, &answered, &lists));
    LP_TRY(lp_lists_nearest(ctx, &scratch, &lists,
                            &(lp_rows){*seeds->space, graph->row_of, graph->nodes}, &nearest));
    for (size_t node = 0; node < graph->nodes; node++)
        lp_float_row(&scores->values,
                     node)[seeds->answer_of[lists.groups.members[nearest.index[node]]]] = 1;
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

static lp_status class_shares(lp_context *ctx, lp_arena *arena, const lp_matrix *values,
                              float **shares) {
    const lp_rows nodes = lp_all_rows(values);
    lp_moments moments;
    LP_TRY(lp_rows_moments(ctx, arena, &nodes, &moments));
    *shares = moments.mean;
    return LP_OK;
}

/* Diffusion wears small classes away; this gives each the share that it started with. */
static lp_status restore(lp_context *ctx, const float *shares, lp_matrix *values) {
    LP_SCRATCH(scratch);
    float *factors;
    LP_TRY(class_shares(ctx, &scratch, values, &factors));
    for (size_t c = 0; c < values->columns; c++)
        factors[c] = factors[c] > 0 ? shares[c] / factors[c] : 0;
#pragma omp parallel for num_threads(ctx->threads) if (values->rows > 4096)
    for (size_t node = 0; node < values->rows; node++)
        for (size_t c = 0; c < values->columns; c++)
            lp_float_row(values, node)[c] *= factors[c];
    return LP_OK;
}

static lp_status correct(lp_context *ctx, const lp_seeds *seeds, lp_spread *spread) {
    LP_SCRATCH(scratch);
    lp_scores scores;
    float *shares;
    LP_TRY(lp_scores_new(ctx, &scratch, seeds, &scores));
    LP_TRY(start(ctx, seeds, &scores));
    lp_scores_clamp(seeds, &scores);
    LP_TRY(class_shares(ctx, &scratch, &scores.values, &shares));
    for (size_t round = 0; round < ROUNDS; round++) {
        LP_TRY(lp_graph_diffuse(ctx, seeds->graph, STEPS, scores.answered, &scores.values));
        LP_TRY(restore(ctx, shares, &scores.values));
        if (round + 1 < ROUNDS)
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
