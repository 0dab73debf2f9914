/* Each row starts with its cluster's answer. Then, round by round, the labels diffuse a little and
 * each node takes the one that it sees most of, which moves the borders to where the graph is thin:
 * the scheme of Merriman, Bence and Osher (1992). */
#include "propagate/scores.h"

#include <string.h>

enum { ROUNDS = 3, STEPS = 5 };

static void sharpen(const lp_context *ctx, const lp_seeds *seeds, lp_matrix *values) {
#pragma omp parallel for num_threads(ctx->threads) if (values->rows > 4096)
    for (size_t node = 0; node < values->rows; node++) {
        float *line = lp_float_row(values, node);
        const size_t best = lp_largest(line, seeds->classes);
        const bool seen = line[best] > 0;
        memset(line, 0, lp_row_size(values));
        line[best] = seen;
    }
}

static lp_status correct(lp_context *ctx, const lp_seeds *seeds, lp_spread *spread) {
    const lp_graph *graph = seeds->graph;
    LP_SCRATCH(scratch);
    lp_scores scores;
    LP_TRY(lp_scores_new(ctx, &scratch, seeds, &scores));
    for (size_t node = 0; node < graph->nodes; node++) {
        const int32_t class = seeds->cluster_class[seeds->clusters->of_row[graph->row_of[node]]];
        if (class != LP_NO_CLASS)
            lp_float_row(&scores.values, node)[class] = 1;
    }
    for (int round = 0; round < ROUNDS; round++) {
        sharpen(ctx, seeds, &scores.values);
        lp_scores_clamp(seeds, &scores);
        LP_TRY(lp_graph_walk(ctx, graph, STEPS, &scores.values));
    }
    lp_scores_clamp(seeds, &scores);
    return lp_scores_decide(ctx, seeds, &scores, spread);
}

const lp_propagator lp_propagator_graph = {
    .choice = {"graph", "to the cluster, then corrected over the neighbour graph"},
    .needs_clusters = true,
    .needs_graph = true,
    .spread = correct};
