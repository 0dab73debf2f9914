/* Pictures of few colours, as PNG files. */
#pragma once

#include "image/pixels.h"

#include <labelprop/toolbox.h>
#include <stdio.h>

/* `places` has each pixel's place in the palette. The original's alpha is kept. */
lp_status lp_palette_write(lp_context *ctx, FILE *stream, const lp_image *original,
                           const lp_palette *palette, const uint8_t *places);
/* The original, and beside it the same in the palette's colours, on white. */
lp_status lp_palette_compare(lp_context *ctx, FILE *stream, const lp_image *original,
                             const lp_palette *palette, const uint8_t *places);
