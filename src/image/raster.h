/* A picture as its file stores it. */
#pragma once

#include "base/memory.h"

typedef struct lp_raster {
    size_t height, width;
    size_t colours;         /* 1 for grey, 3 for RGB, and 4 for CMYK with 0 as full ink. */
    bool alpha;             /* It follows each pixel's colours. */
    bool premultiplied;     /* The colours, by the alpha. */
    bool deep;              /* The samples are floats, not bytes. */
    float white;            /* What the format takes for white in such samples. */
    void *samples;          /* Scanline by scanline. */
    lp_shape full_size;     /* The height and width before any shrinking. */
    unsigned orientation;   /* Exif's code for how it lies, from 1 (upright) to 8; or 0. */
    const uint8_t *profile; /* NULL, or an ICC colour profile. */
    size_t profile_size;
    bool more_pages, suits_browsers;
} lp_raster;

static inline size_t lp_raster_channels(const lp_raster *raster) {
    return raster->colours + raster->alpha;
}
