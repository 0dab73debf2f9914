#include "image/resample.h"

#include <string.h>

/* The old pixels behind one new pixel, along one axis. */
typedef struct span {
    double start, length;
    size_t first, end;
} span;

static span find_span(double origin, double step, double blur, size_t index, size_t size) {
    const double length = step * blur, start = origin + step * ((double)index + 0.5) - length / 2;
    return (span){start, length, (size_t)fmin(fmax(floor(start), 0), (double)size),
                  (size_t)fmin(fmax(ceil(start + length), 0), (double)size)};
}

static float weight(const span *s, size_t at) {
    const double stop = s->start + s->length, from = (double)at, to = from + 1;
    return (float)(((to < stop ? to : stop) - (from > s->start ? from : s->start)) / s->length);
}

static void average_scanlines(const lp_image *image, const span *down, float outside,
                              float *scanline) {
    const size_t size = image->shape.width * image->shape.channels;
    memset(scanline, 0, size * sizeof *scanline);
    for (size_t y = down->first; y < down->end; y++) {
        const uint8_t *pixels = image->pixels + y * size;
        const float share = weight(down, y);
        for (size_t i = 0; i < size; i++)
            scanline[i] += share * ((float)pixels[i] - outside);
    }
}

lp_status lp_resample(lp_context *ctx, const lp_image *image, const lp_window *window,
                      lp_shape shape, float *levels) {
    const lp_shape old = image->shape;
    LP_SCRATCH(scratch);
    float *scanline;
    span *across;
    LP_NEW_GRID(ctx, &scratch, scanline, old.width, old.channels);
    LP_NEW(ctx, &scratch, across, shape.width);
    size_t count = 0;
    for (size_t x = 0; x < shape.width; x++) {
        across[x] = find_span(window->left, window->width / (double)shape.width, window->blur, x,
                              old.width);
        count += across[x].end - across[x].first;
    }
    float *weights; /* Of each span in turn; they are the same in every scanline. */
    LP_NEW(ctx, &scratch, weights, count);
    for (size_t x = 0, i = 0; x < shape.width; x++)
        for (size_t at = across[x].first; at < across[x].end; at++)
            weights[i++] = weight(&across[x], at);
    for (size_t y = 0; y < shape.height; y++) {
        const span down = find_span(window->top, window->height / (double)shape.height,
                                    window->blur, y, old.height);
        average_scanlines(image, &down, window->outside, scanline);
        const float *shares = weights;
        for (const span *s = across; s < across + shape.width; shares += s->end - s->first, s++)
            for (size_t c = 0; c < shape.channels; c++) {
                const float *level =
                    scanline + s->first * old.channels + (old.channels > 1 ? c : 0);
                float sum = window->outside;
                for (size_t i = 0; i < s->end - s->first; i++)
                    sum += shares[i] * level[i * old.channels];
                *levels++ = sum;
            }
    }
    return LP_OK;
}

lp_status lp_resize(lp_context *ctx, const lp_image *image, lp_shape shape, uint8_t *levels) {
    const size_t count = shape.height * shape.width * shape.channels;
    if (memcmp(&image->shape, &shape, sizeof shape) == 0) {
        memcpy(levels, image->pixels, count);
        return LP_OK;
    }
    LP_SCRATCH(scratch);
    float *exact;
    LP_NEW(ctx, &scratch, exact, count);
    const lp_window window = lp_whole_window(image);
    LP_TRY(lp_resample(ctx, image, &window, shape, exact));
    for (size_t i = 0; i < count; i++)
        levels[i] = lp_to_level(exact[i]);
    return LP_OK;
}

void lp_image_make_grey(lp_image *image) {
    const uint8_t *from = image->pixels;
    const size_t count = image->shape.height * image->shape.width;
    for (size_t i = 0; image->shape.channels == 3 && i < count; i++, from += 3)
        image->pixels[i] = (uint8_t)lrintf(lp_luma(from[0], from[1], from[2]));
    image->shape.channels = 1;
}
