/* The `graph` propagation, in the steps that the committee takes it in. */
#pragma once

#include "propagate/scores.h"

/* Each node's cell: the position, among the scores' answered rows, of the one that it starts with.
 */
lp_status lp_graph_cells(lp_context *ctx, lp_arena *arena, const lp_seeds *seeds,
                         const lp_scores *scores, int32_t **cell_of);
/* Fills the scores from the cells. */
lp_status lp_graph_correct(lp_context *ctx, const lp_seeds *seeds, const int32_t *cell_of,
                           lp_scores *scores);
/* For each answer, the shares of the classes that would take its cell if it were not there: by the
 * weight of the edges that leave the cell. The shares add up to less than 1 where hardly any do.
 * `trust` is NULL, or a factor for each answer's votes. */
lp_status lp_graph_border_votes(lp_context *ctx, const lp_seeds *seeds, const lp_scores *scores,
                                const int32_t *cell_of, const float *trust, lp_matrix *votes);
