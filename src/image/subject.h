/* The ink on a picture's plain ground: where it lies, and how strong and thick it is. */
#pragma once

#include "image/pixels.h"

/* In the picture's pixels and levels. */
typedef struct lp_subject {
    float ground, contrast; /* The contrast is negative for dark ink. */
    double top, left, height, width, y, x, stroke;
} lp_subject;

/* A blank picture has no contrast, and nothing else is measured. */
lp_status lp_find_subject(lp_context *ctx, const lp_image *image, lp_subject *s);
/* The level that this share of the outermost pixels do not exceed. */
float lp_border_level(const lp_image *image, double share);
/* Paper in a photograph is unevenly lit. Whatever is no stronger than its border suggests becomes
 * plain ground. */
void lp_clean_paper(lp_image *image);
