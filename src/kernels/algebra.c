/* LAPACK stores by columns, so it sees our rows as columns and our lower triangle as the upper. */
#include "kernels/algebra.h"

#include "base/blas.h"

#include <math.h>

/* OpenBLAS has no header for these. Fortran passes each string's length after the arguments. */
void sgeqrf_(const int *m, const int *n, float *a, const int *stride, float *tau, float *work,
             const int *work_size, int *info);
void sorgqr_(const int *m, const int *n, const int *k, float *a, const int *stride,
             const float *tau, float *work, const int *work_size, int *info);
void dsyevd_(const char *job, const char *side, const int *n, double *a, const int *stride,
             double *values, double *work, const int *work_size, int *marks, const int *mark_count,
             int *info, size_t, size_t);
void dpotrf_(const char *side, const int *n, double *a, const int *stride, int *info, size_t);
void dpotri_(const char *side, const int *n, double *a, const int *stride, int *info, size_t);
void dpotrs_(const char *side, const int *n, const int *count, const double *a, const int *stride,
             double *b, const int *b_stride, int *info, size_t);
void dtrtri_(const char *side, const char *unit, const int *n, double *a, const int *stride,
             int *info, size_t, size_t);

/* LAPACK counts its workspace, 2 n^2 and more, in an int. */
enum { QR_BLOCK = 32, MOST_EIGENVECTORS = 32000 };

lp_status lp_orthonormalise(lp_context *ctx, lp_matrix *matrix) {
    const int length = (int)matrix->columns, count = (int)matrix->rows, room = QR_BLOCK * count;
    LP_SCRATCH(scratch);
    float *reflections, *work;
    bool *flipped;
    LP_NEW(ctx, &scratch, reflections, matrix->rows);
    LP_NEW(ctx, &scratch, flipped, matrix->rows);
    LP_NEW(ctx, &scratch, work, (size_t)room);
    LP_SERIAL_BLAS();
    int info;
    sgeqrf_(&length, &count, matrix->values, &length, reflections, work, &room, &info);
    for (size_t i = 0; i < matrix->rows; i++)
        flipped[i] = lp_float_row(matrix, i)[i] < 0;
    sorgqr_(&length, &count, &count, matrix->values, &length, reflections, work, &room, &info);
    for (size_t i = 0; i < matrix->rows; i++)
        for (size_t j = 0; flipped[i] && j < matrix->columns; j++)
            lp_float_row(matrix, i)[j] *= -1;
    return LP_OK;
}

/* Replaces the matrix by its eigenvectors, in the order of the ascending `values`. */
static lp_status diagonalise(lp_context *ctx, double *matrix, size_t size, double *values) {
    if (size > MOST_EIGENVECTORS)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%zu eigenvectors are too many; the limit is %d", size,
                       MOST_EIGENVECTORS);
    const int n = (int)size, room = 1 + (6 + QR_BLOCK) * n + 2 * n * n, mark_count = 3 + 5 * n;
    LP_SCRATCH(scratch);
    double *work;
    int *marks, info;
    LP_NEW(ctx, &scratch, work, (size_t)room);
    LP_NEW(ctx, &scratch, marks, (size_t)mark_count);
    LP_SERIAL_BLAS();
    dsyevd_("V", "L", &n, matrix, &n, values, work, &room, marks, &mark_count, &info, 1, 1);
    return info ? LP_FAIL(ctx, LP_BAD_INPUT, "the eigenvectors did not converge") : LP_OK;
}

static void copy_upright(const double *vector, size_t size, float *out) {
    double largest = 0;
    for (size_t j = 0; j < size; j++)
        if (fabs(vector[j]) > fabs(largest))
            largest = vector[j];
    for (size_t j = 0; j < size; j++)
        out[j] = (float)(largest < 0 ? -vector[j] : vector[j]);
}

lp_status lp_eigenvectors(lp_context *ctx, lp_arena *arena, const lp_matrix *symmetric,
                          float **values, lp_matrix *vectors) {
    const size_t size = symmetric->rows;
    LP_SCRATCH(scratch);
    double *matrix, *ascending;
    LP_NEW_GRID(ctx, &scratch, matrix, size, size);
    LP_NEW(ctx, &scratch, ascending, size);
    LP_NEW(ctx, arena, *values, size);
    LP_TRY(lp_matrix_new(ctx, arena, LP_FLOAT, size, size, vectors));
    for (size_t at = 0; at < size * size; at++) {
        matrix[at] = ((const float *)symmetric->values)[at];
        if (!isfinite(matrix[at]))
            return LP_FAIL(ctx, LP_BAD_INPUT, "the values are too large to multiply; rescale them");
    }
    LP_TRY(diagonalise(ctx, matrix, size, ascending));
    for (size_t i = 0; i < size; i++) {
        const size_t from = size - 1 - i;
        (*values)[i] = (float)ascending[from];
        copy_upright(matrix + from * size, size, lp_float_row(vectors, i));
    }
    return LP_OK;
}

bool lp_cholesky(double *matrix, size_t size) {
    const int n = (int)size;
    int info;
    LP_SERIAL_BLAS();
    dpotrf_("U", &n, matrix, &n, &info, 1);
    /* OpenBLAS lets a NaN pass, but it always reaches the diagonal. */
    for (size_t i = 0; i < size; i++)
        if (!isfinite(matrix[i * size + i]))
            return false;
    return info == 0;
}

void lp_cholesky_solve(const double *factor, size_t size, double *sides, size_t count) {
    const int n = (int)size, side_count = (int)count;
    int info;
    LP_SERIAL_BLAS();
    dpotrs_("U", &n, &side_count, factor, &n, sides, &n, &info, 1);
}

void lp_cholesky_invert(double *factor, size_t size) {
    const int n = (int)size;
    int info;
    LP_SERIAL_BLAS();
    dpotri_("U", &n, factor, &n, &info, 1);
    for (size_t i = 0; i < size; i++)
        for (size_t j = 0; j < i; j++)
            factor[j * size + i] = factor[i * size + j];
}

void lp_triangle_invert(double *factor, size_t size) {
    const int n = (int)size;
    int info;
    LP_SERIAL_BLAS();
    dtrtri_("U", "N", &n, factor, &n, &info, 1, 1);
}
