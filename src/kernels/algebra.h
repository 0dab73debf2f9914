/* Dense linear algebra on float matrices, through GSL and over the context's threads. */
#pragma once

#include "base/matrix.h"

typedef enum lp_transpose { LP_A_B, LP_A_BT, LP_AT_B } lp_transpose;

/* Overwrites `c`, which has the right size already, with a b, a b^T or a^T b. */
void lp_multiply(const lp_context *ctx, lp_transpose form, const lp_matrix *a, const lp_matrix *b,
                 lp_matrix *c);

/* Makes the rows orthonormal, in order. A row that depends on earlier ones becomes zero. */
void lp_orthonormalise(lp_matrix *matrix);

/* A symmetric matrix's eigenvalues, descending, and its eigenvectors, as rows. */
lp_status lp_eigenvectors(lp_context *ctx, lp_arena *arena, const lp_matrix *symmetric,
                          float **values, lp_matrix *vectors);
