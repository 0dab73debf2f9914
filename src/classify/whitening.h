/* A preconditioner for linear models. Their Hessian is roughly the rows' covariance plus a ridge,
 * L L^T; a solver that works on u = L^T w sees a nearly round bowl. */
#pragma once

#include "base/matrix.h"

typedef struct lp_whitening {
    size_t columns, block_count;
    /* L, for runs of columns: a whole factor of thousands would cost more than it saves. */
    lp_matrix *blocks;
} lp_whitening;

lp_status lp_whitening_new(lp_context *ctx, lp_arena *arena, const lp_rows *rows,
                           const float *centre, double ridge, lp_whitening *whitening);

/* These work in place on the first `columns` of each line. */
void lp_whitening_to_weights(const lp_whitening *whitening, lp_matrix *rows);
void lp_whitening_from_gradient(const lp_whitening *whitening, lp_matrix *rows);
