/* How a pool's images show their subject, so that a picture from elsewhere can be made to look
 * like one of them: one's own dark drawing in a corner of a page, like a digit of MNIST. */
#pragma once

#include "image/subject.h"

enum { LP_FRAMING_SAMPLE = 200 };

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

/* Sets all but the range, from the subjects of up to LP_FRAMING_SAMPLE images of this shape. Unless
 * they may be `cut_alike`, the extent stays 0. */
void lp_framing_summarise(const lp_subject *subjects, size_t count, lp_shape shape, bool cut_alike,
                          lp_framing *framing);

/* The picture's levels at `shape`. It is turned into its negative if its ground is the opposite
 * one. If it has another size, and so was not cut like the pool, it is cleaned in place and framed
 * alike.
 */
lp_status lp_framing_apply(lp_context *ctx, const lp_framing *framing, lp_image *image,
                           lp_shape shape, float *levels);
