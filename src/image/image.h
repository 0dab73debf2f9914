/* One PNG or JPEG file as the pixels that a viewer shows. */
#pragma once

#include "base/input.h"

enum { LP_MOST_PIXELS = 1 << 28, LP_SIZE_ONLY = 0 };

/* Has one channel if all its pixels are grey, and otherwise red, green and blue. */
typedef struct lp_image {
    lp_shape shape;
    uint8_t *pixels;
} lp_image;

/* At its own size and upright. What is transparent becomes white, or black behind white ink. */
lp_status lp_image_read(lp_context *ctx, lp_arena *arena, const char *path, lp_image *image);
/* The same, but a JPEG may come smaller, which is quicker, with no side below `least` pixels.
 * With LP_SIZE_ONLY for that, only the height and the width are read. */
lp_status lp_image_decode(lp_context *ctx, lp_arena *arena, lp_input *input, size_t least,
                          lp_image *image);

/* The name of the picture type that the input starts like, readable or not; else NULL. */
const char *lp_image_type(const lp_input *input);
/* The same by a file's extension. */
const char *lp_image_type_of_name(const char *name);

/* ---- For the decoders ---- */

typedef struct lp_decoding {
    const char *name;
    const uint8_t *bytes;
    size_t size, least;
} lp_decoding;

typedef lp_status lp_decoder(lp_context *ctx, lp_arena *arena, const lp_decoding *file,
                             lp_image *image);

lp_decoder lp_decode_png, lp_decode_jpeg;

/* Fails past the limit on pixels. */
lp_status lp_image_check_size(lp_context *ctx, const char *name, size_t height, size_t width);
