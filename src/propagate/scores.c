#include "propagate/scores.h"

#include <string.h>

lp_status lp_scores_new(lp_context *ctx, lp_arena *arena, const lp_seeds *seeds,
                        lp_scores *scores) {
    LP_TRY(lp_graph_values_new(ctx, arena, seeds->graph, seeds->classes, &scores->values));
    LP_NEW(ctx, arena, scores->answered, seeds->graph->nodes);
    LP_NEW(ctx, arena, scores->counts, seeds->graph->nodes);
    LP_NEW(ctx, arena, scores->rows, seeds->rows);
    scores->count = 0;
    for (size_t row = 0; row < seeds->rows; row++)
        if (seeds->answer_of[row] != LP_NO_CLASS) {
            scores->rows[scores->count++] = (int32_t)row;
            scores->answered[seeds->graph->node_of[row]] = true;
            scores->counts[seeds->graph->node_of[row]]++;
        }
    lp_scores_clamp(seeds, scores);
    return LP_OK;
}

void lp_scores_clamp(const lp_seeds *seeds, lp_scores *scores) {
    const int32_t *node_of = seeds->graph->node_of, *end = scores->rows + scores->count;
    for (const int32_t *row = scores->rows; row < end; row++)
        memset(lp_row(&scores->values, (size_t)node_of[*row]), 0, lp_row_size(&scores->values));
    for (const int32_t *row = scores->rows; row < end; row++)
        lp_float_row(&scores->values, (size_t)node_of[*row])[seeds->answer_of[*row]] +=
            1 / scores->counts[node_of[*row]];
}

lp_status lp_scores_decide(lp_context *ctx, const lp_seeds *seeds, const lp_scores *scores,
                           lp_spread *spread) {
    const lp_graph *graph = seeds->graph;
    LP_SCRATCH(scratch);
    bool *reached;
    LP_TRY(lp_reached_parts(ctx, &scratch, seeds, &reached));
    spread->groups = seeds->classes;
#pragma omp parallel for num_threads(ctx->threads) if (seeds->rows > 4096)
    for (size_t row = 0; row < seeds->rows; row++) {
        const size_t node = (size_t)graph->node_of[row];
        const float *line = lp_float_row(&scores->values, node);
        const size_t best = lp_largest(line, seeds->classes);
        const bool known = reached[graph->part_of[node]] && line[best] > 0;
        spread->labels[row] = spread->group_of[row] = known ? (int32_t)best : LP_NO_CLASS;
        spread->remoteness[row] = -lp_lead(line, seeds->classes);
    }
    return LP_OK;
}
