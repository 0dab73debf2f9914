/* How a pool's images show their subject, so that a picture from elsewhere can be made to look
 * like one of them: one's own dark drawing in a corner of a page, like a digit of MNIST. */
#pragma once

#include "dataset/data.h"
#include "image/image.h"

/* Model files hold these floats in this order. Levels run from 0 to 255. */
typedef struct lp_framing {
    float low, high; /* The values that stand for black and white. */
    float ground;    /* The level around the subject; negative if the images have no plain one. */
    float contrast;  /* How far the strongest ink is from it. */
    float extent;    /* The share of the frame that the subject spans; 0 if that varies. */
    float y, x;      /* Its centre, as shares of the frame. */
    float by_mass;   /* 1 if that is its centre of mass, 0 if the middle of its box. */
    float stroke;    /* The width of its lines, in pixels. */
} lp_framing;

/* From a sample of the pool's images. */
lp_status lp_framing_learn(lp_context *ctx, const lp_data *pool, lp_framing *framing);
bool lp_framing_is_valid(const lp_framing *framing);
/* A row's values as levels. */
void lp_framing_levels(const lp_framing *framing, const lp_data *data, size_t row, uint8_t *levels);

/* The picture's levels at `shape`. It is turned into its negative if its ground is the opposite
 * one. If it has another size, and so was not cut like the pool, it is cleaned in place and framed
 * alike.
 */
lp_status lp_framing_apply(lp_context *ctx, const lp_framing *framing, lp_image *image,
                           lp_shape shape, float *levels);
