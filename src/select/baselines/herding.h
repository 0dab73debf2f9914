/* Greedy coverage. A row is covered as far as it is similar to the most similar question, and each
 * next question adds the most to the sum of that. Time and memory grow with the square of the rows,
 * so a large pool is sampled. */
#pragma once

#include "kernels/kernels.h"
#include "select/select.h"

typedef struct lp_similarity {
    /* Replaces a padded number of squared distances, of which an infinite one must become 0. */
    void (*apply)(const lp_kernels *kernels, float parameter, float *values, size_t count);
    float parameter;
} lp_similarity;

/* The sample, as floats, of the whole pool: what a similarity's parameter is taken from. */
lp_status lp_herding_sample(lp_context *ctx, lp_arena *arena, const lp_query *query, lp_matrix *x);
lp_status lp_herd(lp_context *ctx, const lp_query *query, lp_similarity similarity,
                  lp_selection *selection);
