/* Linear models: their layout, their scores and their probabilities. */
#pragma once

#include "classify/classify.h"
#include "kernels/rows.h"

enum { LP_LINEAR_TILE = 32 };

typedef enum lp_link {
    LP_SOFTMAX,    /* One distribution over the classes. */
    LP_ONE_VS_REST /* A sigmoid for each class; they are scaled to add up to 1. */
} lp_link;

/* A class's line of weights is followed by its intercept, and by zeros up to the stride. */
typedef struct lp_linear {
    lp_matrix weights;
    const float *centre; /* Is taken off the rows first. */
} lp_linear;

static inline size_t lp_linear_stride(size_t columns) {
    return lp_round_up(columns + 1, LP_PAD);
}

lp_status lp_linear_save(lp_context *ctx, const lp_linear *model, size_t columns, lp_store *store);
lp_status lp_linear_predict(lp_context *ctx, const lp_store *store, lp_link link,
                            const lp_matrix *x, lp_matrix *probabilities);
/* lp_linear_predict under LP_ONE_VS_REST, for the methods that share it. */
lp_status lp_linear_predict_ovr(lp_context *ctx, const lp_store *store, const lp_matrix *x,
                                lp_matrix *probabilities);

/* One thread's room for LP_LINEAR_TILE rows, and for a line of their scores for each class. */
typedef struct lp_linear_tile {
    const lp_kernels *kernels;
    float *rows, *scores;
} lp_linear_tile;

/* One for each of the context's threads. */
lp_status lp_linear_tiles_new(lp_context *ctx, lp_arena *arena, size_t columns, size_t classes,
                              lp_linear_tile **tiles);
void lp_linear_score(lp_linear_tile *tile, const lp_rows *rows, const float *centre,
                     const lp_matrix *weights);
/* Turns the scores into probabilities. Writes each row's top score, and its sum of
 * exp(score - top). */
void lp_linear_softmax(lp_linear_tile *tile, size_t classes, float *top, float *totals);
