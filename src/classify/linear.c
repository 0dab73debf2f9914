#include "classify/linear.h"

#include <math.h>
#include <omp.h>

enum { TILE = LP_LINEAR_TILE };

lp_status lp_linear_tiles_new(lp_context *ctx, lp_arena *arena, size_t columns, size_t classes,
                              lp_linear_tile **tiles) {
    const size_t stride = lp_linear_stride(columns);
    LP_NEW(ctx, arena, *tiles, (size_t)ctx->threads);
    for (lp_linear_tile *tile = *tiles; tile < *tiles + ctx->threads; tile++) {
        tile->kernels = lp_kernels_pick();
        LP_NEW_GRID(ctx, arena, tile->rows, TILE, stride);
        LP_NEW_GRID(ctx, arena, tile->scores, classes, TILE);
        for (size_t i = 0; i < TILE; i++)
            tile->rows[i * stride + columns] = 1;
    }
    return LP_OK;
}

void lp_linear_score(lp_linear_tile *tile, const lp_rows *rows, const float *centre,
                     const lp_matrix *weights) {
    lp_rows_load(tile->kernels, rows, centre, tile->rows, weights->columns);
    tile->kernels->dots(&(lp_product){.rows = weights->rows,
                                      .columns = TILE,
                                      .depth = weights->columns,
                                      .a = weights->values,
                                      .a_stride = weights->columns,
                                      .b = tile->rows,
                                      .b_stride = weights->columns,
                                      .c = tile->scores,
                                      .c_stride = TILE});
}

void lp_linear_softmax(lp_linear_tile *tile, size_t classes, float *restrict top,
                       float *restrict totals) {
    float(*restrict scores)[TILE] = (float(*)[TILE])tile->scores;
    for (size_t i = 0; i < TILE; i++) {
        top[i] = scores[0][i];
        totals[i] = 0;
    }
    for (size_t c = 1; c < classes; c++)
        for (size_t i = 0; i < TILE; i++)
            top[i] = scores[c][i] > top[i] ? scores[c][i] : top[i];
    for (size_t c = 0; c < classes; c++)
        for (size_t i = 0; i < TILE; i++)
            scores[c][i] -= top[i];
    tile->kernels->exponentiate(scores[0], classes * TILE);
    for (size_t c = 0; c < classes; c++)
        for (size_t i = 0; i < TILE; i++)
            totals[i] += scores[c][i];
    for (size_t c = 0; c < classes; c++)
        for (size_t i = 0; i < TILE; i++)
            scores[c][i] /= totals[i];
}

lp_status lp_linear_save(lp_context *ctx, const lp_linear *model, size_t columns, lp_store *store) {
    LP_TRY(lp_store_put(ctx, store, "linear.weights", &model->weights));
    return lp_store_put_floats(ctx, store, "linear.centre", model->centre, columns);
}

static float log_sigmoid(float score) {
    return (score < 0 ? score : 0) - log1pf(expf(-fabsf(score)));
}

lp_status lp_linear_predict(lp_context *ctx, const lp_store *store, lp_link link,
                            const lp_matrix *x, lp_matrix *probabilities) {
    const size_t classes = probabilities->columns;
    LP_SCRATCH(scratch);
    lp_linear model;
    lp_linear_tile *tiles;
    LP_TRY(lp_store_get(ctx, store, "linear.weights", LP_FLOAT, classes,
                        lp_linear_stride(x->columns), &model.weights));
    LP_TRY(lp_store_get_floats(ctx, store, "linear.centre", x->columns, &model.centre));
    LP_TRY(lp_linear_tiles_new(ctx, &scratch, x->columns, classes, &tiles));
#pragma omp parallel for num_threads(ctx->threads) schedule(guided) if (x->rows > 16 * TILE)
    for (size_t first = 0; first < x->rows; first += TILE) {
        lp_linear_tile *tile = &tiles[omp_get_thread_num()];
        const lp_matrix part = lp_matrix_slice(x, first, lp_min(TILE, x->rows - first));
        const lp_rows rows = lp_all_rows(&part);
        float top[TILE], totals[TILE];
        lp_linear_score(tile, &rows, model.centre, &model.weights);
        for (size_t at = 0; link == LP_ONE_VS_REST && at < classes * TILE; at++)
            tile->scores[at] = log_sigmoid(tile->scores[at]);
        lp_linear_softmax(tile, classes, top, totals);
        for (size_t i = 0; i < part.rows; i++)
            for (size_t c = 0; c < classes; c++)
                lp_float_row(probabilities, first + i)[c] = tile->scores[c * TILE + i];
    }
    return LP_OK;
}

lp_status lp_linear_predict_ovr(lp_context *ctx, const lp_store *store, const lp_matrix *x,
                                lp_matrix *probabilities) {
    return lp_linear_predict(ctx, store, LP_ONE_VS_REST, x, probabilities);
}
