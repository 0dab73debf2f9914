/* Ridge regression on one-hot answers Y, in its dual form: A = (K + penalty I)^-1 Y, and a row's
 * scores are its kernel values times A. Without answer i, its scores would have been Y_i - A_i over
 * the inverse's i-th diagonal element (Rifkin and Lippert, 2007), so no fit is repeated. */
#pragma once

#include "kernels/kernels.h"
#include "learn/learn.h"

enum { LP_MOST_RIDGE_EXAMPLES = 1000 };

typedef struct lp_ridge {
    lp_matrix coefficients; /* A: a row of scores for each example. */
    float *intercepts;      /* Padded too. They come from a constant that is added to the kernel. */
} lp_ridge;

/* `kernel` has a row and a column for each example, and values of about 1. */
lp_status lp_ridge_solve(lp_context *ctx, lp_arena *arena, const lp_examples *examples,
                         const lp_matrix *kernel, double penalty, lp_ridge *ridge,
                         lp_matrix *held_out);
/* Sets each of `count` rows of scores to the intercepts plus its `values` times `weights`. */
void lp_ridge_score(const lp_kernels *kernels, const lp_matrix *weights, const float *intercepts,
                    const float *values, size_t stride, size_t count, float *scores);
