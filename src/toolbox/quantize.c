/* A picture in fewer colours. */
#include "kernels/toolbox.h"
#include "kmeans/kmeans.h"

#include <labelprop/toolbox.h>
#include <math.h>

/* By default, so many pixels for each colour are fitted on. */
enum { PIXELS_A_COLOUR = 1000, LEAST_SAMPLE = 30000, CHUNK = 1 << 14 };

static lp_status find_colours(lp_context *ctx, lp_arena *arena, const lp_matrix *pixels,
                              size_t colours, size_t sample, lp_matrix *centres) {
    lp_matrix x = *pixels;
    if (sample < pixels->rows) {
        lp_random random = lp_random_seeded(ctx->seed);
        int32_t *index;
        LP_NEW(ctx, arena, index, sample);
        /* One from each chunk, so that no part of the picture is passed over. */
        for (size_t i = 0; i < sample; i++) {
            const size_t first = i * pixels->rows / sample, end = (i + 1) * pixels->rows / sample;
            index[i] = (int32_t)(first + lp_random_below(&random, end - first));
        }
        LP_TRY(lp_rows_copy(ctx, arena, &(lp_rows){*pixels, index, sample}, &x));
    }
    lp_kmeans_options options = lp_kmeans_defaults(colours);
    options.restarts = 3;
    lp_clusters found;
    LP_TRY(lp_kmeans(ctx, arena, &x, &options, &found));
    *centres = found.centres;
    return LP_OK;
}

/* Returns the sum of the squared errors, which are whole numbers. */
static int64_t place_chunk(const lp_matrix *pixels, const lp_matrix *centres, uint8_t *places) {
    const lp_toolbox_kernels *kernels = lp_kernels_pick()->toolbox;
    const size_t channels = pixels->columns;
    float panel[3 * LP_PANEL] = {0}, squared[LP_PANEL];
    int32_t nearest[LP_PANEL];
    int64_t error = 0;
    for (size_t first = 0; first < pixels->rows; first += LP_PANEL) {
        const size_t count = lp_min(LP_PANEL, pixels->rows - first);
        const uint8_t *bytes = lp_row(pixels, first);
        for (size_t k = 0; k < channels; k++)
            for (size_t i = 0; i < count; i++)
                panel[k * LP_PANEL + i] = bytes[i * channels + k];
        kernels->nearest_centres(panel, channels, centres->values, centres->rows, nearest, squared);
        for (size_t i = 0; i < count; i++) {
            places[first + i] = (uint8_t)nearest[i];
            error += (int32_t)squared[i];
        }
    }
    return error;
}

lp_status lp_quantize(lp_context *ctx, const uint8_t *pixels, size_t count, size_t channels,
                      size_t colours, size_t sample, lp_palette *palette, uint8_t *places) {
    LP_TRY(lp_context_check(ctx));
    if (!count || count > INT32_MAX || (channels != 1 && channels != 3))
        return LP_FAIL(ctx, LP_BAD_INPUT, "cannot take %zu pixels of %zu channels", count,
                       channels);
    if (!colours || colours > LP_COUNT(palette->colours))
        return LP_FAIL(ctx, LP_BAD_OPTION, "a palette has from 1 to 256 colours, not %zu", colours);
    LP_SCRATCH(scratch);
    const lp_matrix all = {LP_BYTE, count, channels, (void *)pixels};
    lp_matrix centres;
    LP_TRY(find_colours(ctx, &scratch, &all, colours,
                        sample ? sample : lp_max(colours * PIXELS_A_COLOUR, LEAST_SAMPLE),
                        &centres));
    /* A drawing of few colours has room for the rare ones that a sample misses. */
    if (!sample && centres.rows < colours)
        LP_TRY(find_colours(ctx, &scratch, &all, colours, count, &centres));
    palette->count = centres.rows;
    for (size_t c = 0; c < centres.rows; c++)
        for (size_t k = 0; k < 3; k++) {
            float *value = lp_float_row(&centres, c) + k % channels;
            palette->colours[c][k] = (uint8_t)(*value = rintf(*value));
        }
    int64_t error = 0;
#pragma omp parallel for num_threads(ctx->threads) reduction(+ : error) if (count > CHUNK)
    for (size_t first = 0; first < count; first += CHUNK) {
        const lp_matrix chunk = lp_matrix_slice(&all, first, lp_min(CHUNK, count - first));
        error += place_chunk(&chunk, &centres, places + first);
    }
    palette->error = (double)error / (double)count * 3 / (double)channels;
    return LP_OK;
}
