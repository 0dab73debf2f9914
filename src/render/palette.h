/* Pictures of few colours, as PNG files. */
#pragma once

#include "image/image.h"

#include <labelprop/toolbox.h>
#include <stdio.h>

/* `places` has each pixel's place in the palette. */
lp_status lp_palette_write(lp_context *ctx, FILE *stream, lp_shape shape, const lp_palette *palette,
                           const uint8_t *places);
/* The original, and beside it the same in the palette's colours. */
lp_status lp_palette_compare(lp_context *ctx, FILE *stream, const lp_image *original,
                             const lp_palette *palette, const uint8_t *places);
