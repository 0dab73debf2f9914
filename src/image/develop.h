/* From the samples that a file stores to the pixels that a viewer shows. */
#pragma once

#include "image/pixels.h"
#include "image/range.h"

/* All zero reads a picture whole. */
typedef struct lp_image_options {
    size_t least;   /* If not 0, it may come smaller, which is quicker, with no side below this. */
    lp_range range; /* Of deep samples; if empty, all that their format holds. */
    bool header_only; /* No pixels are read. */
    bool keep_alpha;  /* Beside the pixels, which then get no backdrop. */
    bool as_stored;   /* As 0.1.0 read, for its models: no colour profile, and no turning a PNG. */
} lp_image_options;

/* Works in place where it can, so the raster's samples must lie in the arena. */
lp_status lp_develop(lp_context *ctx, lp_arena *arena, const lp_raster *raster,
                     const lp_image_options *options, lp_image *image);
