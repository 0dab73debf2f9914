#include "kmeans/sketch.h"

#include "kernels/subspace.h"

#include <omp.h>

enum { COORDINATES = LP_SKETCH_SIZE - 1, SAMPLE = 1000, TILE = 48 };

/* This share of a row's squared norm is given away, which is far more than rounding can take. */
static const float error_bound = 1e-4F;

static float *column_of(const lp_sketch *sketch, size_t row) {
    return sketch->values + row / LP_SKETCH_CHUNK * LP_SKETCH_CHUNK * LP_SKETCH_SIZE +
           row % LP_SKETCH_CHUNK;
}

/* Any orthonormal directions would be right, only less sharp. */
static lp_status find_directions(lp_context *ctx, lp_arena *arena, const lp_matrix *x,
                                 const float **centre, lp_matrix *weights) {
    const lp_rows all = lp_all_rows(x);
    lp_subspace subspace;
    LP_TRY(lp_subspace_find(ctx, arena, &all, SAMPLE, COORDINATES, &subspace));
    *centre = subspace.mean;
    LP_TRY(lp_matrix_new(ctx, arena, LP_FLOAT, x->columns, LP_SKETCH_SIZE, weights));
    for (size_t c = 0; c < subspace.basis.rows; c++)
        for (size_t j = 0; j < x->columns; j++)
            lp_float_row(weights, j)[c] = lp_float_row(&subspace.basis, c)[j];
    return LP_OK;
}

lp_status lp_sketch_new(lp_context *ctx, lp_arena *arena, const lp_matrix *x, lp_sketch *sketch) {
    const lp_kernels *kernels = lp_kernels_pick();
    const size_t columns = x->columns;
    const lp_rows all = lp_all_rows(x);
    LP_SCRATCH(scratch);
    const float *centre;
    lp_matrix weights;
    float *tiles;
    LP_TRY(find_directions(ctx, &scratch, x, &centre, &weights));
    LP_NEW_GRID(ctx, &scratch, tiles, (size_t)ctx->threads, TILE * columns);
    LP_NEW_GRID(ctx, arena, sketch->values, lp_round_up(x->rows, LP_SKETCH_CHUNK), LP_SKETCH_SIZE);
#pragma omp parallel for num_threads(ctx->threads) schedule(guided)
    for (size_t first = 0; first < x->rows; first += TILE) {
        float *tile = tiles + (size_t)omp_get_thread_num() * TILE * columns;
        float scores[TILE][LP_SKETCH_SIZE];
        const lp_rows part = lp_rows_slice(&all, first, lp_min(TILE, x->rows - first));
        lp_rows_load(kernels, &part, centre, tile, columns);
        kernels->multiply(&(lp_product){.rows = part.count,
                                        .columns = LP_SKETCH_SIZE,
                                        .depth = columns,
                                        .a = tile,
                                        .b = weights.values,
                                        .c = *scores,
                                        .a_stride = columns,
                                        .b_stride = LP_SKETCH_SIZE,
                                        .c_stride = LP_SKETCH_SIZE});
        for (size_t i = 0; i < part.count; i++) {
            scores[i][COORDINATES] = lp_squared_norm(scores[i], COORDINATES) -
                                     error_bound * lp_squared_norm(tile + i * columns, columns);
            for (size_t c = 0; c < LP_SKETCH_SIZE; c++)
                column_of(sketch, first + i)[c * LP_SKETCH_CHUNK] = scores[i][c];
        }
    }
    return LP_OK;
}

lp_sketch_probe lp_sketch_probe_of(const lp_sketch *sketch, size_t row) {
    const float *column = column_of(sketch, row);
    lp_sketch_probe probe = {.weights[COORDINATES] = 1,
                             .norm = column[COORDINATES * LP_SKETCH_CHUNK]};
    for (size_t c = 0; c < COORDINATES; c++)
        probe.weights[c] = -2 * column[c * LP_SKETCH_CHUNK];
    return probe;
}

void lp_sketch_compare(const lp_kernels *kernels, const lp_sketch *sketch, size_t chunk,
                       const lp_sketch_probe *probes, size_t count, float *bounds) {
    kernels->multiply(&(lp_product){.rows = count,
                                    .columns = LP_SKETCH_CHUNK,
                                    .depth = LP_SKETCH_SIZE,
                                    .a = probes->weights,
                                    .b = column_of(sketch, chunk * LP_SKETCH_CHUNK),
                                    .c = bounds,
                                    .a_stride = sizeof *probes / sizeof(float),
                                    .b_stride = LP_SKETCH_CHUNK,
                                    .c_stride = LP_SKETCH_CHUNK});
}
