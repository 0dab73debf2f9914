/* Brings a picture, or a part of one, to another size by averaging over areas. */
#pragma once

#include "image/pixels.h"

/* In the picture's pixels; it may reach past the edges. */
typedef struct lp_window {
    double top, left, height, width;
    double blur;   /* How many new pixels wide the area behind each one is; at least 1. */
    float outside; /* The level beyond the edges. */
} lp_window;

static inline lp_window lp_whole_window(const lp_image *image) {
    return (lp_window){
        .height = (double)image->shape.height, .width = (double)image->shape.width, .blur = 1};
}

/* `shape` has the picture's channels, or three for a grey picture. */
lp_status lp_resample(lp_context *ctx, const lp_image *image, const lp_window *window,
                      lp_shape shape, float *levels);

/* The whole picture at `shape`, in whole levels. */
lp_status lp_resize(lp_context *ctx, const lp_image *image, lp_shape shape, uint8_t *levels);

void lp_image_make_grey(lp_image *image);
