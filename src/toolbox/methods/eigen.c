/* Subspace iteration with a Chebyshev filter (Zhou and Saad, 2007). Well-separated clusters have
 * equal eigenvalues, which a block of vectors finds and Lanczos's single vector can miss; and a
 * block's product with the matrix costs about as much as one vector's. */
#include "toolbox/methods/eigen.h"

#include "base/random.h"
#include "kernels/algebra.h"
#include "kernels/toolbox.h"

#include <math.h>
#include <string.h>

enum { SPARE_VECTORS = 6, CHUNK = 96, MOST_DEGREE = 400, MOST_ROUNDS = 120 };

/* A filter may favour one vector over another by this much before floats lose the weaker. */
static const double most_gain = 3000;
/* A vector is found when its residual is this share of the gap after the wanted eigenvalues. */
static const double tolerance = 2e-3, least_residual = 5e-7;

typedef struct solver {
    const lp_kernels *kernels;
    const lp_affinities *s;
    size_t count; /* Of the vectors; the blocks are padded. */
    lp_matrix block, image, spare;
    float *values;
} solver;

/* out = a S in + b in + c before. */
static void step(const lp_context *ctx, const solver *v, const lp_matrix *in, float a, float b,
                 const lp_matrix *before, float c, lp_matrix *out) {
    const lp_affinities *s = v->s;
    const size_t width = in->columns;
#pragma omp parallel for num_threads(ctx->threads) if (s->rows > (s->starts ? 8000 : 500))
    for (size_t first = 0; first < s->rows; first += CHUNK) {
        const size_t rows = lp_min(CHUNK, s->rows - first);
        float *chunk = lp_float_row(out, first);
        if (s->starts)
            v->kernels->toolbox->multiply_slices(s->starts + first / LP_SLICE, rows, s->index,
                                                 s->weights, in->values, width, chunk);
        else
            v->kernels->multiply(&(lp_product){.rows = rows,
                                               .columns = width,
                                               .depth = s->rows,
                                               .a = s->weights + first * s->stride,
                                               .b = in->values,
                                               .c = chunk,
                                               .a_stride = s->stride,
                                               .b_stride = width,
                                               .c_stride = width});
        v->kernels->toolbox->mix(chunk, a, lp_float_row(in, first), b, 0, rows * width);
        if (before)
            v->kernels->toolbox->mix(chunk, 1, lp_float_row(before, first), c, 0, rows * width);
    }
}

static void exchange(lp_matrix *a, lp_matrix *b) {
    const lp_matrix kept = *a;
    *a = *b;
    *b = kept;
}

/* Damps the eigenvalues above those of the block, and returns the products that it took. */
static size_t filter(const lp_context *ctx, solver *v) {
    const double cut = fmax(v->values[v->count - 1], 1e-7), top = fmax(v->s->ceiling, cut + 1e-4);
    const double radius = (top - cut) / 2, middle = (top + cut) / 2;
    const size_t degree =
        (size_t)fmin(fmax(acosh(most_gain) / acosh(middle / radius), 1), MOST_DEGREE);
    /* The polynomial's argument is (middle - (I - S)) / radius. */
    for (size_t i = 0; i < degree; i++) {
        const double factor = (i ? 2 : 1) / radius;
        step(ctx, v, &v->block, (float)factor, (float)(factor * (middle - 1)), i ? &v->spare : NULL,
             -1, &v->image);
        exchange(&v->spare, &v->block);
        exchange(&v->block, &v->image);
    }
    return degree;
}

/* Makes the block's columns orthonormal, by way of their transpose in `spare`. */
static lp_status orthonormalise(lp_context *ctx, solver *v) {
    lp_matrix vectors = {LP_FLOAT, v->count, v->block.rows, v->spare.values};
    for (size_t row = 0; row < vectors.columns; row++)
        for (size_t j = 0; j < vectors.rows; j++)
            lp_float_row(&vectors, j)[row] = lp_float_row(&v->block, row)[j];
    LP_TRY(lp_orthonormalise(ctx, &vectors));
    for (size_t row = 0; row < vectors.columns; row++)
        for (size_t j = 0; j < vectors.rows; j++)
            lp_float_row(&v->block, row)[j] = lp_float_row(&vectors, j)[row];
    return LP_OK;
}

/* Turns the block into the best eigenvectors within its span, and `image` into the Laplacian's
 * product with them. */
static lp_status rayleigh_ritz(lp_context *ctx, solver *v) {
    const size_t width = v->block.columns;
    LP_SCRATCH(scratch);
    LP_TRY(orthonormalise(ctx, v));
    lp_matrix small, vectors;
    step(ctx, v, &v->block, -1, 1, NULL, 0, &v->image);
    LP_TRY(lp_matrix_new(ctx, &scratch, LP_FLOAT, width, width, &small));
    lp_multiply(ctx, LP_AT_B, &v->block, &v->image, &small);
    /* Negated, so that the lowest come first; padding is sent to the end. */
    for (size_t at = 0; at < width * width; at++)
        ((float *)small.values)[at] *= -1;
    for (size_t j = v->count; j < width; j++)
        lp_float_row(&small, j)[j] = -3;
    float *values;
    LP_TRY(lp_eigenvectors(ctx, &scratch, &small, &values, &vectors));
    for (size_t j = 0; j < width; j++)
        v->values[j] = -values[j];
    lp_multiply(ctx, LP_A_BT, &v->block, &vectors, &v->spare);
    exchange(&v->block, &v->spare);
    lp_multiply(ctx, LP_A_BT, &v->image, &vectors, &v->spare);
    exchange(&v->image, &v->spare);
    return LP_OK;
}

/* How many times too large the worst residual is. */
static double shortfall(const solver *v, size_t wanted) {
    if (v->count <= wanted || v->count == v->s->rows)
        return 0;
    float *sums = v->spare.values;
    memset(sums, 0, wanted * sizeof *sums);
    for (size_t row = 0; row < v->s->rows; row++) {
        const float *x = lp_float_row(&v->block, row), *y = lp_float_row(&v->image, row);
        for (size_t j = 0; j < wanted; j++)
            sums[j] += (y[j] - v->values[j] * x[j]) * (y[j] - v->values[j] * x[j]);
    }
    double worst = 0;
    for (size_t j = 0; j < wanted; j++)
        worst = fmax(worst, sqrtf(sums[j]) / fmax(tolerance * (v->values[wanted] - v->values[j]),
                                                  least_residual));
    return worst;
}

lp_status lp_lowest_eigenvectors(lp_context *ctx, lp_arena *arena, const lp_affinities *s,
                                 size_t count, lp_spectrum *spectrum) {
    /* A block of half the rows may as well be all of them, which takes a single round. */
    const size_t least = count + count / 8 + SPARE_VECTORS;
    const size_t width = lp_round_up(2 * least < s->rows ? least : s->rows, LP_PAD);
    solver v = {.kernels = lp_kernels_pick(), .s = s, .count = lp_min(width, s->rows)};
    LP_TRY(lp_matrix_new(ctx, arena, LP_FLOAT, s->rows, width, &v.block));
    LP_TRY(lp_matrix_new(ctx, arena, LP_FLOAT, s->rows, width, &v.image));
    LP_TRY(lp_matrix_new(ctx, arena, LP_FLOAT, s->rows, width, &v.spare));
    LP_NEW(ctx, arena, v.values, width);
    lp_random random = lp_random_seeded(LP_DATA_SEED);
    for (size_t row = 0, bits = 0; row < s->rows; row++)
        for (size_t j = 0; j < v.count; j++, bits >>= 8) {
            bits = j % 4 ? bits : lp_random_below(&random, (size_t)1 << 32);
            lp_float_row(&v.block, row)[j] = (float)(bits & UINT8_MAX) - 127.5F;
        }
    LP_TRY(rayleigh_ritz(ctx, &v));
    *spectrum = (lp_spectrum){0};
    double left;
    for (size_t round = 0; (left = shortfall(&v, count)) > 1 && round < MOST_ROUNDS; round++) {
        LP_TRY(lp_progress(ctx, "eigenvectors", 1 / (1 + log10(left))));
        spectrum->products += filter(ctx, &v) + 1;
        LP_TRY(rayleigh_ritz(ctx, &v));
    }
    spectrum->converged = left <= 1;
    /* A last product leaves a row of tiny degree with its neighbours' values, not with rounding. */
    step(ctx, &v, &v.block, 1, 0, NULL, 0, &v.image);
    for (size_t row = 0; row < s->rows; row++)
        for (size_t j = 0; j < count; j++)
            if (v.values[j] < 0.99F)
                lp_float_row(&v.block, row)[j] = lp_float_row(&v.image, row)[j] / (1 - v.values[j]);
    spectrum->vectors = v.block;
    return LP_OK;
}
