/* A picture file in memory, and what every decoder does with one. */
#pragma once

#include "image/raster.h"

enum { LP_MOST_PIXELS = 1 << 28 };

typedef struct lp_encoded {
    const char *name, *type;
    const uint8_t *bytes;
    size_t size;
    /* As in lp_image_options. */
    size_t least;
    bool header_only, as_stored;
} lp_encoded;

/* Fails, with the library's own words. */
#define LP_DAMAGED(ctx, file, cause)                                                               \
    LP_FAIL(ctx, LP_BAD_INPUT, "%s: the %s is damaged or cut short (%s)", (file)->name,            \
            (file)->type, cause)

/* Fails for no pixels, and past the limit. */
lp_status lp_raster_set_size(lp_context *ctx, const lp_encoded *file, size_t height, size_t width,
                             lp_raster *raster);
/* Makes room for the samples, once the size, the channels and the depth are set. */
lp_status lp_raster_allocate(lp_context *ctx, lp_arena *arena, lp_raster *raster);
/* Keeps a copy. */
lp_status lp_raster_set_profile(lp_context *ctx, lp_arena *arena, const void *profile, size_t size,
                                lp_raster *raster);

/* The orientation in an Exif block, with or without its prefix; 0 if it has none. */
unsigned lp_exif_orientation(const uint8_t *exif, size_t size);
