/* The harmonic solution of Zhu, Ghahramani and Lafferty (2003): each unanswered node is the mean of
 * its neighbours. */
#include "propagate/scores.h"

static lp_status solve(lp_context *ctx, lp_arena *arena, const lp_seeds *seeds, lp_spread *spread) {
    LP_UNUSED(arena);
    LP_SCRATCH(scratch);
    lp_scores scores;
    LP_TRY(lp_scores_new(ctx, &scratch, seeds, &scores));
    LP_TRY(lp_graph_solve(ctx, seeds->graph, 1, scores.answered, &scores.values));
    return lp_scores_decide(ctx, seeds, &scores, spread);
}

const lp_propagator lp_propagator_laplace = {
    .choice = {"laplace", "the harmonic solution (Zhu and Ghahramani)"},
    .needs_graph = true,
    .spread = solve};
