/* Linear ridge regression. */
#include "learn/ridge.h"

#include "kernels/algebra.h"
#include "kernels/rows.h"

#include <math.h>
#include <omp.h>

enum { TILE = 48 };

/* For rows whose mean squared length is 1. */
static const double penalty = 0.2;

typedef struct plane {
    const float *centre;
    lp_matrix weights; /* A row of scores for each column. */
    const float *intercepts;
} plane;

static void multiply_by(lp_matrix *matrix, float factor) {
    for (size_t at = 0; at < matrix->rows * matrix->columns; at++)
        ((float *)matrix->values)[at] *= factor;
}

static lp_status fit(lp_context *ctx, lp_arena *arena, const lp_examples *examples,
                     lp_learned *learned) {
    const size_t count = examples->rows.count;
    LP_SCRATCH(scratch);
    lp_moments moments;
    lp_matrix x, kernel;
    LP_TRY(lp_rows_moments(ctx, arena, &examples->rows, &moments));
    LP_TRY(lp_rows_to_floats(ctx, &scratch, &examples->rows, moments.mean, &x));
    LP_TRY(lp_matrix_new(ctx, &scratch, LP_FLOAT, count, count, &kernel));
    lp_multiply(ctx, LP_A_BT, &x, &x, &kernel);
    const float variance = lp_total_variance(&moments, x.columns),
                factor = isnormal(variance) ? 1 / variance : 0;
    multiply_by(&kernel, factor);

    lp_ridge ridge;
    plane *p;
    LP_TRY(lp_ridge_solve(ctx, arena, examples, &kernel, penalty, &ridge, &learned->held_out));
    LP_NEW(ctx, arena, p, 1);
    *p = (plane){.centre = moments.mean, .intercepts = ridge.intercepts};
    LP_TRY(lp_class_scores_new(ctx, arena, x.columns, examples->class_count, &p->weights));
    lp_multiply(ctx, LP_AT_B, &x, &ridge.coefficients, &p->weights);
    multiply_by(&p->weights, factor);
    learned->state = p;
    return LP_OK;
}

static lp_status score(lp_context *ctx, const void *state, const lp_rows *rows, lp_matrix *scores) {
    const plane *p = state;
    const lp_kernels *kernels = lp_kernels_pick();
    const size_t columns = p->weights.rows;
    LP_SCRATCH(scratch);
    float *tiles;
    LP_NEW_GRID(ctx, &scratch, tiles, (size_t)ctx->threads, TILE * columns);
#pragma omp parallel for num_threads(ctx->threads) if (rows->count > 16 * TILE)
    for (size_t first = 0; first < rows->count; first += TILE) {
        float *tile = tiles + (size_t)omp_get_thread_num() * TILE * columns;
        const lp_rows part = lp_rows_slice(rows, first, lp_min(TILE, rows->count - first));
        lp_rows_load(kernels, &part, p->centre, tile, columns);
        lp_ridge_score(kernels, &p->weights, p->intercepts, tile, columns, part.count,
                       lp_float_row(scores, first));
    }
    return LP_OK;
}

const lp_learner lp_learner_linear = {.choice = {"linear", "linear ridge regression"},
                                      .most_examples = LP_MOST_RIDGE_EXAMPLES,
                                      .fit = fit,
                                      .score = score};
