/* One picture file as the pixels that a viewer shows: upright, in sRGB, and with what is
 * transparent made white, or black behind light ink. */
#pragma once

#include "base/files/input.h"
#include "image/develop.h"

/* Reads the rest of the input. A damaged file is LP_BAD_INPUT. */
lp_status lp_image_decode(lp_context *ctx, lp_arena *arena, lp_input *input,
                          const lp_image_options *options, lp_image *image);
/* The darkest and the brightest samples of a deep picture. */
lp_status lp_image_extremes(lp_context *ctx, lp_input *input, lp_extremes *extremes);
/* The bytes of a PNG file. Leaves the alpha out. */
lp_status lp_image_encode(lp_context *ctx, lp_arena *arena, const lp_image *image, lp_buffer *png);

/* The name of the picture type that the input starts like, readable or not; else NULL. */
const char *lp_image_type(const lp_input *input);
/* The same by a file's extension. */
const char *lp_image_type_of_name(const char *name);
