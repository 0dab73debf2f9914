#include "encoder/cubic.h"

#include "kernels/kernels.h"

#include <math.h>
#include <string.h>

/* Along one axis: new sample i is a weighted sum of `span` old ones, from firsts[i] on. */
typedef struct filter {
    size_t span, *firsts;
    float *weights;
} filter;

static double cubic(double a, double x) {
    x = fabs(x);
    return x < 1 ? ((a + 2) * x - a - 3) * x * x + 1 : x < 2 ? a * (((x - 5) * x + 8) * x - 4) : 0;
}

static double clamp(double value, size_t most) {
    return value < 0 ? 0 : value > (double)most ? (double)most : value;
}

/* Beyond the edges Pillow has no samples, and PyTorch repeats the last. */
static lp_status make_filter(lp_context *ctx, lp_arena *arena, lp_cubic_kind kind, size_t old,
                             size_t scaled, size_t side, filter *f) {
    const bool pillow = kind == LP_CUBIC_PILLOW;
    const double step = (double)old / (double)scaled, width = pillow && step > 1 ? step : 1;
    const size_t taps = (size_t)ceil(4 * width), skipped = (scaled - side) / 2;
    f->span = lp_min(taps, old);
    LP_NEW(ctx, arena, f->firsts, side);
    LP_NEW_GRID(ctx, arena, f->weights, side, f->span);
    for (size_t i = 0; i < side; i++) {
        const double centre = ((double)(skipped + i) + 0.5) * step - 0.5;
        const double first = floor(centre - 2 * width) + 1;
        float *weights = f->weights + i * f->span, total = 0;
        f->firsts[i] = (size_t)clamp(first, old - f->span);
        for (size_t k = 0; k < taps; k++) {
            const double at = first + (double)k, inside = clamp(at, old - 1);
            const float weight = pillow && at != inside
                                     ? 0
                                     : (float)cubic(pillow ? -0.5 : -0.75, (at - centre) / width);
            weights[(size_t)inside - f->firsts[i]] += weight;
            total += weight;
        }
        for (size_t k = 0; k < f->span; k++)
            weights[k] /= total;
    }
    return LP_OK;
}

/* Pillow keeps whole levels after each of its two passes, and DINOv2 can tell. */
static void round_to_levels(float *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const float level = values[i] < UINT8_MAX ? values[i] : UINT8_MAX;
        values[i] = (float)(int)((level > 0 ? level : 0) + 0.5F);
    }
}

typedef float quad __attribute__((vector_size(4 * sizeof(float))));

/* Takes four channels at a time, so it reads and writes up to three floats too many. */
static void blend_across(const filter *across, size_t side, size_t channels, const float *scanline,
                         float *out) {
    for (size_t x = 0; x < side; x++)
        for (size_t c = 0; c < channels; c += 4) {
            quad sum = {0}, pixel;
            for (size_t k = 0; k < across->span; k++) {
                memcpy(&pixel, scanline + (across->firsts[x] + k) * channels + c, sizeof pixel);
                sum += across->weights[x * across->span + k] * pixel;
            }
            memcpy(out + x * channels + c, &sum, sizeof sum);
        }
}

lp_status lp_cubic_resample(lp_context *ctx, lp_cubic_kind kind, const lp_matrix *image,
                            lp_shape scaled, size_t side, float *out) {
    const size_t channels = scaled.channels, size = side * channels;
    LP_SCRATCH(scratch);
    filter down, across;
    LP_TRY(make_filter(ctx, &scratch, kind, image->rows, scaled.height, side, &down));
    LP_TRY(
        make_filter(ctx, &scratch, kind, image->columns / channels, scaled.width, side, &across));
    const size_t top = down.firsts[0], height = down.firsts[side - 1] + down.span - top;
    float *scanline, *narrow;
    LP_NEW(ctx, &scratch, scanline, image->columns + 3);
    LP_NEW(ctx, &scratch, narrow, height * size + 3);
    const lp_kernels *kernels = lp_kernels_pick();
    for (size_t y = 0; y < height; y++) {
        if (image->type == LP_BYTE)
            kernels->subtract_bytes(lp_row(image, top + y), NULL, image->columns, scanline);
        else
            memcpy(scanline, lp_row(image, top + y), lp_row_size(image));
        blend_across(&across, side, channels, scanline, narrow + y * size);
    }
    if (image->type == LP_BYTE)
        round_to_levels(narrow, height * size);
    memset(out, 0, side * size * sizeof *out);
    for (size_t y = 0; y < side; y++)
        for (size_t k = 0; k < down.span; k++) {
            const float weight = down.weights[y * down.span + k];
            const float *from = narrow + (down.firsts[y] + k - top) * size;
            for (size_t i = 0; i < size; i++)
                out[y * size + i] += weight * from[i];
        }
    if (image->type == LP_BYTE)
        round_to_levels(out, side * size);
    return LP_OK;
}
