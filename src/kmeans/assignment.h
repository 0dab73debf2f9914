/* Keeps every row assigned to its nearest centre while the centres move. Triangle bounds prove
 * that most rows stay without measuring them: one bound a row (Hamerly, 2010) and, where
 * distances are dear, one for each row and centre (Elkan, 2003). Where they are cheapest, all are
 * measured. */
#pragma once

#include "base/matrix.h"

typedef struct lp_assignment lp_assignment;

/* The assignment reads `centres` and writes `of_row` in every update; both must outlive it. */
lp_status lp_assignment_new(lp_context *ctx, lp_arena *arena, const lp_matrix *x,
                            const lp_matrix *centres, int32_t *of_row, lp_assignment **assignment);

/* Puts a row in a cluster for good. */
void lp_assignment_pin(lp_assignment *assignment, size_t row, int32_t cluster);

/* `moves` is how far each centre went since the last update. */
void lp_assignment_update(const lp_context *ctx, lp_assignment *assignment, const float *moves);

/* Each row's squared distance to its centre. */
void lp_assignment_measure(const lp_context *ctx, lp_assignment *assignment, float *squared);
