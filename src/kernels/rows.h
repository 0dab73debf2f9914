/* The kernels, applied to rows of bytes or floats alike. */
#pragma once

#include "base/matrix.h"
#include "kernels/kernels.h"

static inline float lp_squared_norm(const float *values, size_t count) {
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t k = 0; k < count; k++)
        sum += values[k] * values[k];
    return sum;
}

/* Turns squared distances d into exp(-sharpness d), in place. `count` is padded. */
static inline void lp_gaussian(const lp_kernels *kernels, float sharpness, float *values,
                               size_t count) {
    for (size_t k = 0; k < count; k++)
        values[k] = values[k] > 0 ? -sharpness * values[k] : 0;
    kernels->exponentiate(values, count);
}

/* Writes one row as floats, less `centre`, which may be NULL. */
static inline void lp_row_load(const lp_kernels *kernels, const lp_matrix *matrix, size_t row,
                               const float *centre, float *out) {
    if (matrix->type == LP_BYTE)
        kernels->subtract_bytes(lp_row(matrix, row), centre, matrix->columns, out);
    else
        kernels->subtract(lp_row(matrix, row), centre, matrix->columns, out);
}

/* One row as floats: in place if it is floats already, else through `spare`. */
static inline const float *lp_row_floats(const lp_kernels *kernels, const lp_matrix *matrix,
                                         size_t row, float *spare) {
    if (matrix->type == LP_FLOAT)
        return lp_float_row(matrix, row);
    lp_row_load(kernels, matrix, row, NULL, spare);
    return spare;
}

/* Squared distances from one row to other rows of the same matrix. */
static inline void lp_row_distances(const lp_kernels *kernels, const lp_matrix *matrix, size_t row,
                                    const int32_t *others, size_t count, float *squared) {
    if (matrix->type == LP_BYTE)
        kernels->byte_distances(lp_row(matrix, row), matrix->values, matrix->columns, others, count,
                                squared);
    else
        kernels->distances(lp_row(matrix, row), matrix->values, matrix->columns, others, count,
                           squared);
}

/* Starts fetching a row that will be needed soon; its first kilobyte wakes the prefetcher.
 * Unless it is inlined at once, GCC takes it for a function without effect and drops the call. */
static inline __attribute__((always_inline)) void lp_row_prefetch(const lp_matrix *matrix,
                                                                  size_t row) {
    const char *start = lp_row(matrix, row);
    for (size_t at = 0; at < lp_min(lp_row_size(matrix), 1024); at += 64)
        __builtin_prefetch(start + at);
}

/* lp_row_load for each of the rows, `stride` floats apart. */
void lp_rows_load(const lp_kernels *kernels, const lp_rows *rows, const float *centre, float *out,
                  size_t stride);
/* The same into a new matrix. */
lp_status lp_rows_to_floats(lp_context *ctx, lp_arena *arena, const lp_rows *rows,
                            const float *centre, lp_matrix *out);
/* And with each column then multiplied by its factor. */
lp_status lp_rows_scale(lp_context *ctx, lp_arena *arena, const lp_rows *rows, const float *centre,
                        const float *factors, lp_matrix *out);

typedef struct lp_moments {
    float *mean;
    double *variance;
} lp_moments;

/* Of each column. */
lp_status lp_rows_moments(lp_context *ctx, lp_arena *arena, const lp_rows *rows,
                          lp_moments *moments);

static inline float lp_total_variance(const lp_moments *moments, size_t columns) {
    double total = 0;
    for (size_t j = 0; j < columns; j++)
        total += moments->variance[j];
    return (float)total;
}
