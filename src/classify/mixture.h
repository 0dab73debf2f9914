/* A mixture of Gaussians, and how likely rows are under it. */
#pragma once

#include "base/store.h"
#include "kernels/rows.h"
#include "kernels/toolbox.h"

/* Matrices of doubles with a line for each component. */
typedef struct lp_mixture {
    bool diagonal;
    lp_matrix means;
    /* Make a component round: the inverse of its covariance's Cholesky factor, or its diagonal. */
    lp_matrix factors;
    lp_matrix peaks; /* The logarithm of its weighted density at its mean. */
} lp_mixture;

/* Rows as floats, LP_BATCH at a time and column by column. The last is repeated as padding. */
typedef struct lp_batches {
    size_t rows, columns, count;
    float *values;
} lp_batches;

lp_status lp_batches_new(lp_context *ctx, lp_arena *arena, const lp_rows *rows,
                         lp_batches *batches);

static inline const float *lp_batch(const lp_batches *batches, size_t batch) {
    return batches->values + batch * batches->columns * LP_BATCH;
}

/* Writes each row's log-density, and its shares: for each batch, LP_BATCH for each component. Both
 * have room for whole batches. */
lp_status lp_mixture_explain(lp_context *ctx, const lp_mixture *mixture, const lp_batches *batches,
                             float *shares, float *densities);

static inline float *lp_share(float *shares, size_t components, size_t row, size_t component) {
    return shares + (row / LP_BATCH * components + component) * LP_BATCH + row % LP_BATCH;
}

lp_status lp_mixture_save(lp_context *ctx, const lp_mixture *mixture, lp_store *store);
/* Each row's probability of each component of a stored mixture. */
lp_status lp_mixture_predict(lp_context *ctx, const lp_store *store, const lp_matrix *x,
                             lp_matrix *probabilities);
