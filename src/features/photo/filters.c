#include "features/photo/filters.h"

#include "base/random.h"
#include "features/pca.h"
#include "kernels/algebra.h"
#include "kmeans/kmeans.h"

#include <string.h>

enum { PATCHES = 12000, ITERATIONS = 10, STRIDE = 2 };

/* Variances that keep noise small: of a patch's levels, and along a direction that is whitened. */
static const float flat_variance = 10, faint_variance = 0.1F;
/* In deviations of the whitened patches. */
static const float threshold = 0.5F;
/* Brings the maxima to the spread of the means. */
static const float maxima_weight = 0.3F;

/* Brings a patch to mean 0 and about deviation 1. */
static void load_patch(const lp_image *image, size_t top, size_t left, float *patch) {
    const size_t width = LP_PATCH * image->shape.channels, size = LP_PATCH * width;
    float sum = 0;
    for (size_t y = 0; y < LP_PATCH; y++)
        for (size_t x = 0; x < width; x++)
            sum += patch[y * width + x] = lp_pixel(image, top + y, left)[x];
    for (size_t j = 0; j < size; j++)
        patch[j] -= sum / (float)size;
    const float factor = 1 / sqrtf(lp_squared_norm(patch, size) / (float)size + flat_variance);
    for (size_t j = 0; j < size; j++)
        patch[j] *= factor;
}

/* Rows that turn a patch into its whitened coordinates. */
static lp_status find_whitening(lp_context *ctx, lp_arena *arena, const lp_matrix *patches,
                                lp_matrix *whitening) {
    lp_matrix moments;
    float *squares;
    LP_TRY(lp_matrix_new(ctx, arena, LP_FLOAT, patches->columns, patches->columns, &moments));
    lp_multiply(ctx, LP_AT_B, patches, patches, &moments);
    LP_TRY(lp_eigenvectors(ctx, arena, &moments, &squares, whitening));
    for (size_t k = 0; k < whitening->rows; k++)
        for (size_t j = 0; j < whitening->columns; j++)
            lp_float_row(whitening, k)[j] /= sqrtf(squares[k] / PATCHES + faint_variance);
    return LP_OK;
}

lp_status lp_filters_learn(lp_context *ctx, lp_arena *arena, const lp_matrix *pictures,
                           lp_shape shape, lp_matrix *filters) {
    const size_t size = lp_patch_size(shape.channels);
    LP_SCRATCH(scratch);
    lp_matrix patches, whitening, whitened, centres;
    lp_random random = lp_random_seeded(LP_DATA_SEED);
    LP_TRY(lp_matrix_new(ctx, &scratch, LP_FLOAT, PATCHES, size, &patches));
    LP_TRY(lp_matrix_new(ctx, &scratch, LP_FLOAT, PATCHES, size, &whitened));
    for (size_t i = 0; i < PATCHES; i++) {
        const size_t top = lp_random_below(&random, shape.height - LP_PATCH + 1);
        const size_t left = lp_random_below(&random, shape.width - LP_PATCH + 1);
        load_patch(&(lp_image){.shape = shape, .pixels = lp_row(pictures, i % pictures->rows)}, top,
                   left, lp_float_row(&patches, i));
    }
    LP_TRY(find_whitening(ctx, &scratch, &patches, &whitening));
    lp_multiply(ctx, LP_A_BT, &patches, &whitening, &whitened);
    lp_kmeans_options options = lp_kmeans_defaults(LP_FILTERS);
    options.start = lp_start_rows;
    options.restarts = 1;
    options.max_iterations = ITERATIONS;
    lp_clusters clusters;
    lp_context quiet = lp_context_inner(ctx, LP_DATA_SEED);
    LP_TRY(
        lp_context_adopt(ctx, &quiet, lp_kmeans(&quiet, &scratch, &whitened, &options, &clusters)));
    LP_TRY(lp_matrix_new(ctx, &scratch, LP_FLOAT, size, LP_FILTERS, &centres));
    for (size_t k = 0; k < clusters.centres.rows; k++) {
        float *centre = lp_float_row(&clusters.centres, k);
        lp_normalise(centre, size, 0);
        for (size_t j = 0; j < size; j++)
            lp_float_row(&centres, j)[k] = centre[j];
    }
    LP_TRY(lp_matrix_new(ctx, arena, LP_FLOAT, size, LP_FILTERS, filters));
    lp_multiply(ctx, LP_AT_B, &whitening, &centres, filters);
    /* With a mean of 0, a filter gives the same whether a patch's own is taken off or not. */
    for (size_t k = 0; k < LP_FILTERS; k++) {
        float mean = 0;
        for (size_t j = 0; j < size; j++)
            mean += lp_float_row(filters, j)[k] / (float)size;
        for (size_t j = 0; j < size; j++)
            lp_float_row(filters, j)[k] -= mean;
    }
    return LP_OK;
}

/* ---- Describing ---- */

static size_t count_places(size_t side) {
    return (side - LP_PATCH) / STRIDE + 1;
}

size_t lp_filters_room(lp_shape shape) {
    return (shape.height + 2) * shape.width * shape.channels + shape.width * LP_FILTERS;
}

/* Adds one patch's responses to its cell's sums, and raises the picture's maxima. */
static void pool(const float *restrict products, float factor, float *restrict sums,
                 float *restrict maxima) {
    for (size_t k = 0; k < LP_FILTERS; k++) {
        const float response = factor * products[k];
        const float up = response - threshold, down = -response - threshold;
        sums[k] += up > 0 ? up : 0;
        sums[LP_FILTERS + k] += down > 0 ? down : 0;
        maxima[k] = up > maxima[k] ? up : maxima[k];
        maxima[LP_FILTERS + k] = down > maxima[LP_FILTERS + k] ? down : maxima[LP_FILTERS + k];
    }
}

/* The sums, and the sums of squares, down each column of a patch's height of scanlines. */
static void sum_down(const float *restrict levels, size_t scanline, float *restrict sums,
                     float *restrict squares) {
    for (size_t x = 0; x < scanline; x++) {
        float sum = 0, square = 0;
        for (size_t y = 0; y < LP_PATCH; y++) {
            sum += levels[y * scanline + x];
            square += levels[y * scanline + x] * levels[y * scanline + x];
        }
        sums[x] = sum;
        squares[x] = square;
    }
}

/* What load_patch multiplies by, from `width` of those sums. */
static float contrast_factor(const float *sums, const float *squares, size_t width) {
    float sum = 0, square = 0;
#pragma omp simd reduction(+ : sum, square)
    for (size_t x = 0; x < width; x++) {
        sum += sums[x];
        square += squares[x];
    }
    const float share = 1 / (float)(LP_PATCH * width), mean = share * sum;
    return 1 / sqrtf(share * square - mean * mean + flat_variance);
}

void lp_filters_describe(const lp_kernels *kernels, const lp_matrix *filters, const lp_image *image,
                         float *room, float *texture, float *layout) {
    const lp_shape shape = image->shape;
    const size_t scanline = shape.width * shape.channels, width = LP_PATCH * shape.channels;
    const size_t down = count_places(shape.height), across = count_places(shape.width);
    const size_t step = STRIDE * shape.channels;
    float *levels = room, *sums = levels + shape.height * scanline, *squares = sums + scanline;
    float *products = squares + scanline, *maxima = texture + LP_RESPONSES;
    kernels->subtract_bytes(image->pixels, NULL, shape.height * scanline, levels);
    for (size_t i = 0; i < down; i++) {
        const float *band = levels + i * STRIDE * scanline;
        /* The patches overlap where they lie, so none is copied: each scanline adds its share. */
        for (size_t y = 0; y < LP_PATCH; y++)
            kernels->multiply(&(lp_product){.rows = across,
                                            .columns = LP_FILTERS,
                                            .depth = width,
                                            .a = band + y * scanline,
                                            .a_stride = step,
                                            .b = lp_float_row(filters, y * width),
                                            .b_stride = LP_FILTERS,
                                            .c = products,
                                            .c_stride = LP_FILTERS,
                                            .accumulate = y > 0});
        sum_down(band, scanline, sums, squares);
        for (size_t j = 0; j < across; j++) {
            const size_t cell = i * LP_CELLS / down * LP_CELLS + j * LP_CELLS / across;
            pool(products + j * LP_FILTERS,
                 contrast_factor(sums + j * step, squares + j * step, width),
                 layout + cell * LP_RESPONSES, maxima);
        }
    }
    const float share = 1 / (float)(down * across);
    for (size_t cell = 0; cell < LP_CELLS * LP_CELLS; cell++)
        for (size_t k = 0; k < LP_RESPONSES; k++) {
            float *sum = &layout[cell * LP_RESPONSES + k];
            texture[k] += *sum;
            *sum = sqrtf(share * *sum);
        }
    for (size_t k = 0; k < LP_RESPONSES; k++) {
        texture[k] = sqrtf(share * texture[k]);
        maxima[k] = maxima_weight * sqrtf(maxima[k]);
    }
}
