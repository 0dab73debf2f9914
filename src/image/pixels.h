/* A picture in memory, in levels from 0 to 255. */
#pragma once

#include "base/memory.h"

#include <math.h>

enum { LP_WHITE = 255 };

/* Has one channel if all its pixels are grey, and otherwise red, green and blue. */
typedef struct lp_image {
    lp_shape shape;
    uint8_t *pixels;
    uint8_t *alpha; /* NULL, unless it was asked for and the picture has some. */

    /* Of the file that it came from. */
    lp_shape full_size; /* Upright. */
    bool deep;          /* It has more than 8 bits a sample. */
    bool clipped;       /* Many of these lie outside the range that they were read in. */
    bool more_pages;    /* Or frames, or channels, which were not read. */
    bool suits_browsers;
} lp_image;

/* A pixel's lightness, by ITU-R BT.601. */
static inline float lp_luma(float red, float green, float blue) {
    return green + 0.299F * (red - green) + 0.114F * (blue - green);
}

static inline const uint8_t *lp_pixel(const lp_image *image, size_t y, size_t x) {
    return image->pixels + (y * image->shape.width + x) * image->shape.channels;
}

static inline float lp_luma_at(const lp_image *image, size_t y, size_t x) {
    const uint8_t *pixel = lp_pixel(image, y, x);
    return image->shape.channels < 3 ? (float)pixel[0] : lp_luma(pixel[0], pixel[1], pixel[2]);
}

/* Blends stored values, as browsers do, and not intensities of light. */
static inline uint8_t lp_blend(unsigned level, unsigned alpha, unsigned backdrop) {
    return (uint8_t)((level * alpha + backdrop * (LP_WHITE - alpha) + LP_WHITE / 2) / LP_WHITE);
}

/* The nearest of 0 to 255. */
static inline uint8_t lp_to_level(float value) {
    return (uint8_t)lrintf(value > 0 ? (value < LP_WHITE ? value : LP_WHITE) : 0);
}
