#include "kernels/algebra.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_eigen.h>
#include <math.h>

static gsl_matrix_float view(const lp_matrix *matrix) {
    return gsl_matrix_float_view_array(matrix->values, matrix->rows, matrix->columns).matrix;
}

void lp_multiply(const lp_context *ctx, lp_transpose form, const lp_matrix *a, const lp_matrix *b,
                 lp_matrix *c) {
    /* The blocks depend on the sizes alone, so that rounding does not depend on the threads. */
    const size_t block = lp_min(lp_round_up(lp_ceil_div(c->rows, 4), 32), 512);
    const bool large = (double)c->rows * (double)b->rows * (double)b->columns > 1e6;
#pragma omp parallel for num_threads(ctx->threads) schedule(dynamic) if (large && c->rows > block)
    for (size_t first = 0; first < c->rows; first += block) {
        const size_t count = lp_min(block, c->rows - first);
        gsl_matrix_float left = view(a), right = view(b), all = view(c);
        gsl_matrix_float out = gsl_matrix_float_submatrix(&all, first, 0, count, all.size2).matrix;
        left = form == LP_AT_B
                   ? gsl_matrix_float_submatrix(&left, 0, first, a->rows, count).matrix
                   : gsl_matrix_float_submatrix(&left, first, 0, count, a->columns).matrix;
        gsl_blas_sgemm(form == LP_AT_B ? CblasTrans : CblasNoTrans,
                       form == LP_A_BT ? CblasTrans : CblasNoTrans, 1, &left, &right, 0, &out);
    }
}

void lp_orthonormalise(lp_matrix *matrix) {
    gsl_matrix_float all = view(matrix);
    for (size_t i = 0; i < matrix->rows; i++) {
        gsl_vector_float row = gsl_matrix_float_row(&all, i).vector;
        const float before = gsl_blas_snrm2(&row);
        /* Gram-Schmidt twice: the second pass removes what rounding left of the first. */
        for (size_t step = 0; step < 2 * i; step++) {
            const gsl_vector_float earlier = gsl_matrix_float_row(&all, step % i).vector;
            float overlap;
            gsl_blas_sdot(&earlier, &row, &overlap);
            gsl_blas_saxpy(-overlap, &earlier, &row);
        }
        const float after = gsl_blas_snrm2(&row);
        gsl_blas_sscal(after > 1e-6F * before && isnormal(after) ? 1 / after : 0, &row);
    }
}

lp_status lp_eigenvectors(lp_context *ctx, lp_arena *arena, const lp_matrix *symmetric,
                          float **values, lp_matrix *vectors) {
    const size_t n = symmetric->rows;
    LP_SCRATCH(scratch);
    double *input, *output, *lines;
    LP_NEW_GRID(ctx, &scratch, input, n, n);
    LP_NEW_GRID(ctx, &scratch, output, n, n);
    LP_NEW_GRID(ctx, &scratch, lines, 5, n);
    LP_NEW(ctx, arena, *values, n);
    LP_TRY(lp_matrix_new(ctx, arena, LP_FLOAT, n, n, vectors));
    for (size_t i = 0; i < n * n; i++) {
        input[i] = ((const float *)symmetric->values)[i];
        if (!isfinite(input[i]))
            return LP_FAIL(ctx, LP_BAD_INPUT, "the values are too large to multiply; rescale them");
    }
    /* GSL's own allocator would abort the process on failure. */
    gsl_eigen_symmv_workspace workspace = {n, lines + n, lines + 2 * n, lines + 3 * n,
                                           lines + 4 * n};
    gsl_matrix matrix = gsl_matrix_view_array(input, n, n).matrix;
    gsl_matrix columns = gsl_matrix_view_array(output, n, n).matrix;
    gsl_vector spectrum = gsl_vector_view_array(lines, n).vector;
    gsl_eigen_symmv(&matrix, &spectrum, &columns, &workspace);
    gsl_eigen_symmv_sort(&spectrum, &columns, GSL_EIGEN_SORT_VAL_DESC);
    for (size_t i = 0; i < n; i++) {
        (*values)[i] = (float)lines[i];
        for (size_t j = 0; j < n; j++)
            lp_float_row(vectors, i)[j] = (float)output[j * n + i];
    }
    return LP_OK;
}
