#include "classify/whitening.h"

#include "base/blas.h"
#include "kernels/algebra.h"
#include "kernels/rows.h"

#include <gsl/gsl_blas.h>
#include <math.h>
#include <string.h>

enum { BLOCK = 1024, SAMPLE = 3072 };

/* Covers the sample's noise, and keeps the matrix positive definite despite rounding. */
static const double damping = 0.01;

static lp_status factorise(lp_context *ctx, lp_arena *arena, const lp_matrix *sample, size_t first,
                           double ridge, lp_matrix *factor) {
    const size_t width = lp_min(BLOCK, sample->columns - first);
    LP_SCRATCH(scratch);
    lp_matrix part;
    double *covariance;
    LP_TRY(lp_matrix_new(ctx, &scratch, LP_FLOAT, sample->rows, width, &part));
    LP_TRY(lp_matrix_new(ctx, arena, LP_FLOAT, width, width, factor));
    LP_NEW_GRID(ctx, &scratch, covariance, width, width);
    for (size_t i = 0; i < sample->rows; i++)
        memcpy(lp_row(&part, i), lp_float_row(sample, i) + first, lp_row_size(&part));
    lp_multiply(ctx, LP_AT_B, &part, &part, factor);

    float *values = factor->values;
    for (size_t at = 0; at < width * width; at++)
        covariance[at] = values[at] / (double)sample->rows;
    for (size_t at = 0; at < width * width; at += width + 1)
        covariance[at] = (1 + damping) * covariance[at] + ridge;
    if (!lp_cholesky(covariance, width))
        return LP_FAIL(ctx, LP_BAD_INPUT, "the features are too large to multiply; rescale them");
    for (size_t at = 0; at < width * width; at++)
        values[at] = (float)covariance[at];
    return LP_OK;
}

lp_status lp_whitening_new(lp_context *ctx, lp_arena *arena, const lp_rows *rows,
                           const float *centre, double ridge, lp_whitening *whitening) {
    LP_SCRATCH(scratch);
    lp_rows chosen;
    lp_matrix sample;
    LP_TRY(lp_rows_sample(ctx, &scratch, rows, SAMPLE, &chosen));
    LP_TRY(lp_rows_to_floats(ctx, &scratch, &chosen, centre, &sample));
    whitening->columns = sample.columns;
    whitening->block_count = lp_ceil_div(sample.columns, BLOCK);
    LP_NEW(ctx, arena, whitening->blocks, whitening->block_count);
    for (size_t b = 0; b < whitening->block_count; b++)
        LP_TRY(factorise(ctx, arena, &sample, b * BLOCK, ridge, &whitening->blocks[b]));
    return LP_OK;
}

static void solve(const lp_whitening *whitening, CBLAS_TRANSPOSE_t form, lp_matrix *rows) {
    LP_SERIAL_BLAS();
    for (size_t b = 0; b < whitening->block_count; b++) {
        const size_t width = whitening->blocks[b].rows;
        const gsl_matrix_float factor =
            gsl_matrix_float_view_array(whitening->blocks[b].values, width, width).matrix;
        gsl_matrix_float part =
            gsl_matrix_float_view_array_with_tda((float *)rows->values + b * BLOCK, rows->rows,
                                                 width, rows->columns)
                .matrix;
        gsl_blas_strsm(CblasRight, CblasLower, form, CblasNonUnit, 1, &factor, &part);
    }
}

void lp_whitening_to_weights(const lp_whitening *whitening, lp_matrix *rows) {
    solve(whitening, CblasNoTrans, rows);
}

void lp_whitening_from_gradient(const lp_whitening *whitening, lp_matrix *rows) {
    solve(whitening, CblasTrans, rows);
}
