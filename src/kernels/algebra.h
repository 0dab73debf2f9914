/* Dense linear algebra: products by our own kernels, over the context's threads, and
 * factorisations by LAPACK, on one. No result depends on the number of threads. */
#pragma once

#include "base/matrix.h"

typedef enum lp_transpose { LP_A_B, LP_A_BT, LP_AT_B } lp_transpose;

/* Overwrites `c`, which has the right size already, with a b, a b^T or a^T b. All are floats. */
void lp_multiply(const lp_context *ctx, lp_transpose form, const lp_matrix *a, const lp_matrix *b,
                 lp_matrix *c);

/* Makes the rows of a float matrix orthonormal, in order; there are no more of them than columns.
 * A row that depends on earlier ones becomes some new direction. */
lp_status lp_orthonormalise(lp_context *ctx, lp_matrix *matrix);

/* A symmetric float matrix's eigenvalues, descending, and its eigenvectors, as rows, each with its
 * largest element positive. */
lp_status lp_eigenvectors(lp_context *ctx, lp_arena *arena, const lp_matrix *symmetric,
                          float **values, lp_matrix *vectors);

/* Replaces the lower triangle of a symmetric `size` x `size` matrix A by the L with A = L L^T. The
 * upper one is neither read nor written. False if A is not finite and positive definite. */
bool lp_cholesky(double *matrix, size_t size);
/* Given that L, replaces each of the `count` rows b of `sides` by the x with A x = b. */
void lp_cholesky_solve(const double *factor, size_t size, double *sides, size_t count);
/* Replaces that L by the inverse of A, in both triangles. */
void lp_cholesky_invert(double *factor, size_t size);
/* Replaces that L by its own inverse, which whitens rows of covariance A. */
void lp_triangle_invert(double *factor, size_t size);
