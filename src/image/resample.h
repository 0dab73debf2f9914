/* Brings a picture, or a part of one, to another size by averaging over areas. */
#pragma once

#include "image/image.h"

#include <math.h>

/* In the picture's pixels; it may reach past the edges. */
typedef struct lp_window {
    double top, left, height, width;
    double blur;   /* How many new pixels wide the area behind each one is; at least 1. */
    float outside; /* The level beyond the edges. */
} lp_window;

static inline lp_window lp_whole_window(const lp_image *image) {
    return (lp_window){0, 0, (double)image->shape.height, (double)image->shape.width, 1};
}

/* `shape` has the picture's channels, or three for a grey picture. */
lp_status lp_resample(lp_context *ctx, const lp_image *image, const lp_window *window,
                      lp_shape shape, float *levels);

/* A pixel's lightness, by ITU-R BT.601. */
static inline float lp_luma(float red, float green, float blue) {
    return green + 0.299F * (red - green) + 0.114F * (blue - green);
}

/* The nearest of 0 to 255. */
static inline uint8_t lp_to_level(float value) {
    return (uint8_t)lrintf(value > 0 ? (value < UINT8_MAX ? value : UINT8_MAX) : 0);
}

void lp_image_make_grey(lp_image *image);
