/* The first half of the `describe` kernel: from images to the canvas. */
#pragma once

#include "kernels/describe.h"
#include "kernels/vector.h"

/* The ink's deviation, as a share of the canvas, once its size is evened out. */
static const float ink_spread = 0.23F;
/* This much of the strongest ink is taken off, and with it the paper's noise. */
static const float ink_floor = 0.15F;

INLINE vector greater(vector a, vector b) {
    return -lesser(-a, -b);
}

INLINE vector positive(vector value) {
    return greater(value, splat(0));
}

INLINE vector magnitude(vector value) {
    return (vector)((int_vector)value & INT32_MAX);
}

INLINE vector pixel(const lp_describing *how, const float *images, size_t at, size_t channel) {
    return load(images + (at * how->channels + channel) * LP_PAD);
}

/* The i-th of the 2 (height + width) pixels along the four sides. */
INLINE size_t on_border(const lp_describing *how, size_t i) {
    const size_t side = i % 2, along = i / 2;
    return along < how->width ? side * (how->height - 1) * how->width + along
                              : (along - how->width) * how->width + side * (how->width - 1);
}

/* The border's median, by bisection. */
INLINE vector background(const lp_describing *how, const float *images, size_t channel) {
    const size_t count = 2 * (how->height + how->width);
    vector low = pixel(how, images, 0, channel), high = low;
    for (size_t i = 0; i < count; i++) {
        low = lesser(low, pixel(how, images, on_border(how, i), channel));
        high = greater(high, pixel(how, images, on_border(how, i), channel));
    }
    vector step = high - low;
    for (int round = 0; round < 10; round++) {
        step /= 2;
        int_vector above = {0};
        for (size_t i = 0; i < count; i++)
            above -= pixel(how, images, on_border(how, i), channel) >= low + step;
        low += (vector)((above > (int32_t)count / 2) & (int_vector)step);
    }
    return low;
}

/* One plane whose background is 0: the ink's strength, up to 1, or else the brightness. */
INLINE void make_grey(const lp_describing *how, const float *images, vector *grey) {
    const size_t count = how->height * how->width;
    const float gain = how->gain / (float)how->channels;
    memset(grey, 0, count * sizeof *grey);
    for (size_t channel = 0; channel < how->channels; channel++) {
        const vector ground = background(how, images, channel);
        for (size_t at = 0; at < count; at++) {
            const vector gap = gain * (pixel(how, images, at, channel) - ground);
            grey[at] += how->strokes ? magnitude(gap) : gap;
        }
    }
    if (!how->strokes)
        return;
    vector strongest = splat(1e-6F);
    for (size_t at = 0; at < count; at++)
        strongest = greater(strongest, grey[at]);
    const vector share = 1 / strongest;
    for (size_t at = 0; at < count; at++)
        grey[at] = positive(grey[at] * share - ink_floor);
}

/* Canvas pixel (y, x), counted from its middle, shows the image at
 * (row + y step_y, column + x step_x + y step_y slant). */
typedef struct frame {
    vector row, column, step_y, step_x, slant;
} frame;

INLINE frame whole_frame(const lp_describing *how) {
    return (frame){.row = splat((float)(how->height - 1) / 2),
                   .column = splat((float)(how->width - 1) / 2),
                   .step_y = splat((float)how->height / (float)LP_CANVAS),
                   .step_x = splat((float)how->width / (float)LP_CANVAS),
                   .slant = splat(0)};
}

/* Fits the frame to the ink's moments, and writes the ink's traits. */
INLINE void fit_frame(const lp_describing *how, const vector *ink, frame *f, float *traits) {
    const size_t border = 2 * (how->height + how->width);
    int_vector inked = {0};
    for (size_t i = 0; i < border; i++)
        inked -= ink[on_border(how, i)] > 0;
    store(traits + LP_SPILL * LP_PAD, __builtin_convertvector(inked, vector) / (float)border);

    vector mass = splat(1e-6F), squares = splat(1e-6F), y1 = {0}, x1 = {0}, yy = {0}, xy = {0},
           xx = {0};
    for (size_t i = 0; i < how->height; i++) {
        const float y = (float)i - f->row[0];
        vector sum = {0}, first = {0};
        for (size_t j = 0; j < how->width; j++, ink++) {
            const float x = (float)j - f->column[0];
            sum += *ink;
            squares += *ink * *ink;
            first += x * *ink;
            xx += x * x * *ink;
        }
        mass += sum;
        y1 += y * sum;
        yy += y * y * sum;
        x1 += first;
        xy += y * first;
    }
    y1 /= mass;
    x1 /= mass;
    yy = positive(yy / mass - y1 * y1) + 0.1F;
    xx = positive(xx / mass - x1 * x1) + 0.1F;
    xy = xy / mass - y1 * x1;
    f->row += y1;
    f->column += x1;
    f->slant = greater(lesser(xy / yy, splat(1)), splat(-1));
    const vector upright = greater(xx - 2 * f->slant * xy + f->slant * f->slant * yy, splat(0.1F));
    /* The longer side is brought to size, and the shorter one half way, in ratio. */
    const vector tall = root(yy) / (ink_spread * (float)how->height);
    const vector wide = root(upright) / (ink_spread * (float)how->width),
                 longer = greater(tall, wide);
    f->step_y *= root(longer * tall);
    f->step_x *= root(longer * wide);
    store(traits + LP_FILL * LP_PAD, mass * mass / squares / (12 * root(xx * yy)));
    store(traits + LP_EXTENT * LP_PAD, ink_spread * longer);
}

/* The pixels from `first` up to `end` are all that any lane's tent, around `at`, can cover. */
typedef struct span {
    int first, end;
} span;

INLINE span find_span(vector at, vector radius, size_t size) {
    const float low = least_lane(at - radius), high = -least_lane(-(at + radius));
    return (span){low > 0 ? (int)(low < (float)size ? low : (float)size) : 0,
                  high < (float)size ? (int)(high > -1 ? high + 1 : 0) : (int)size};
}

/* Resamples with a tent, which is bilinear interpolation unless the image shrinks by much. The
 * canvas has a margin of one pixel. */
INLINE void draw(const lp_describing *how, const vector *grey, const frame *f, vector *scanline,
                 vector *canvas) {
    const vector radius_y = greater(splat(1), f->step_y * 0.75F),
                 radius_x = greater(splat(1), f->step_x * 0.75F);
    const vector thin_y = 1 / radius_y, thin_x = 1 / radius_x;
    for (size_t y = 0; y < LP_CANVAS; y++) {
        const vector down = ((float)y - (float)(LP_CANVAS - 1) / 2) * f->step_y,
                     row = f->row + down;
        const span rows = find_span(row, radius_y, how->height);
        memset(scanline, 0, how->width * sizeof *scanline);
        for (int i = rows.first; i < rows.end; i++) {
            const vector weight = positive(1 - magnitude(row - (float)i) * thin_y) * thin_y;
            for (size_t j = 0; j < how->width; j++)
                scanline[j] += weight * grey[(size_t)i * how->width + j];
        }
        const vector left = f->column + down * f->slant - (float)(LP_CANVAS - 1) / 2 * f->step_x;
        for (size_t x = 0; x < LP_CANVAS; x++) {
            const vector column = left + (float)x * f->step_x;
            const span columns = find_span(column, radius_x, how->width);
            vector sum = {0};
            for (int j = columns.first; j < columns.end; j++)
                sum += positive(1 - magnitude(column - (float)j) * thin_x) * scanline[j];
            canvas[(y + 1) * (LP_CANVAS + 2) + x + 1] = sum * thin_x;
        }
    }
}
