#include "kmeans/means.h"

#include "kernels/rows.h"

#include <omp.h>

static void add_members(const lp_kernels *kernels, const lp_rows *members, float *spare,
                        double *sums) {
    const lp_matrix *x = &members->matrix;
    if (x->columns < 8) {
        for (size_t k = 0; k < x->columns; k++) {
            double sum = 0;
            for (size_t i = 0; i < members->count; i++)
                sum += lp_value(x, (size_t)members->index[i], k);
            sums[k] = sum;
        }
        return;
    }
    for (size_t i = 0; i < members->count; i++) {
        lp_row_prefetch(x, (size_t)members->index[lp_min(i + 4, members->count - 1)]);
        kernels->add_scaled(lp_row_floats(kernels, x, (size_t)members->index[i], spare), x->columns,
                            1, sums);
    }
}

lp_status lp_group_means(lp_context *ctx, lp_arena *arena, const lp_matrix *x,
                         const lp_groups *groups, double **means) {
    const lp_kernels *kernels = lp_kernels_pick();
    const size_t stride = lp_round_up(x->columns, LP_PAD);
    LP_SCRATCH(scratch);
    float *spare;
    LP_NEW_GRID(ctx, &scratch, spare, (size_t)ctx->threads, stride);
    LP_NEW_GRID(ctx, arena, *means, groups->count, x->columns);
#pragma omp parallel for num_threads(ctx->threads) if (x->rows * x->columns > 200000)
    for (size_t g = 0; g < groups->count; g++) {
        const lp_rows members = {*x, lp_group_members(groups, g), lp_group_size(groups, g)};
        double *mean = *means + g * x->columns;
        add_members(kernels, &members, spare + (size_t)omp_get_thread_num() * stride, mean);
        for (size_t k = 0; members.count && k < x->columns; k++)
            mean[k] /= (double)members.count;
    }
    return LP_OK;
}

lp_status lp_narrow(lp_context *ctx, lp_arena *arena, const double *values, size_t rows,
                    size_t columns, lp_matrix *floats) {
    LP_TRY(lp_matrix_new(ctx, arena, LP_FLOAT, rows, columns, floats));
    for (size_t at = 0; at < rows * columns; at++)
        ((float *)floats->values)[at] = (float)values[at];
    return LP_OK;
}
