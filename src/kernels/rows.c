#include "kernels/rows.h"

#include <math.h>

void lp_rows_load(const lp_kernels *kernels, const lp_rows *rows, const float *centre, float *out,
                  size_t stride) {
    for (size_t i = 0; i < rows->count; i++) {
        if (rows->index && i + 2 < rows->count)
            lp_row_prefetch(&rows->matrix, lp_rows_at(rows, i + 2));
        lp_row_load(kernels, &rows->matrix, lp_rows_at(rows, i), centre, out + i * stride);
    }
}

lp_status lp_rows_to_floats(lp_context *ctx, lp_arena *arena, const lp_rows *rows,
                            const float *centre, lp_matrix *out) {
    LP_TRY(lp_matrix_new(ctx, arena, LP_FLOAT, rows->count, rows->matrix.columns, out));
    lp_rows_load(lp_kernels_pick(), rows, centre, out->values, out->columns);
    return LP_OK;
}

/* Adds up the rows and their squares, relative to `origin` so that large offsets cancel first. */
static void sum_powers(const lp_kernels *kernels, const lp_rows *rows, const float *origin,
                       float *row, double *sums, double *squares) {
    for (size_t i = 0; i < rows->count; i++) {
        lp_row_load(kernels, &rows->matrix, lp_rows_at(rows, i), origin, row);
        kernels->add_powers(row, rows->matrix.columns, sums, squares);
    }
}

lp_status lp_rows_moments(lp_context *ctx, lp_arena *arena, const lp_rows *rows,
                          lp_moments *moments) {
    const lp_kernels *kernels = lp_kernels_pick();
    const size_t columns = rows->matrix.columns, stride = lp_round_up(columns, LP_PAD);
    const size_t parts = lp_min(lp_ceil_div(rows->count, 1024), 16);
    LP_SCRATCH(scratch);
    float *spare;
    double *sums, *squares;
    LP_NEW(ctx, arena, moments->mean, columns);
    LP_NEW(ctx, arena, moments->variance, columns);
    LP_NEW_GRID(ctx, &scratch, spare, parts, stride);
    LP_NEW_GRID(ctx, &scratch, sums, parts, stride);
    LP_NEW_GRID(ctx, &scratch, squares, parts, stride);
    lp_row_load(kernels, &rows->matrix, lp_rows_at(rows, 0), NULL, moments->mean);
#pragma omp parallel for num_threads(ctx->threads) schedule(dynamic) if (parts > 1)
    for (size_t part = 0; part < parts; part++) {
        const size_t first = part * rows->count / parts, at = part * stride;
        const lp_rows share = lp_rows_slice(rows, first, (part + 1) * rows->count / parts - first);
        sum_powers(kernels, &share, moments->mean, spare + at, sums + at, squares + at);
    }
    for (size_t j = 0; j < columns; j++) {
        double mean = 0, square = 0;
        for (size_t part = 0; part < parts; part++) {
            mean += sums[part * stride + j] / (double)rows->count;
            square += squares[part * stride + j] / (double)rows->count;
        }
        moments->mean[j] = (float)(moments->mean[j] + mean);
        moments->variance[j] = fmax(square - mean * mean, 0);
    }
    return LP_OK;
}

lp_status lp_rows_scale(lp_context *ctx, lp_arena *arena, const lp_rows *rows, const float *centre,
                        const float *factors, lp_matrix *out) {
    LP_TRY(lp_rows_to_floats(ctx, arena, rows, centre, out));
    for (size_t i = 0; i < out->rows; i++)
        for (size_t j = 0; j < out->columns; j++)
            lp_float_row(out, i)[j] *= factors[j];
    return LP_OK;
}
