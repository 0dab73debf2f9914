/* The decoders, one a format. */
#pragma once

#include "image/decoders/encoded.h"

/* Fills a zeroed raster; with `header_only`, just its size, depth and orientation. */
typedef lp_status lp_decoder(lp_context *ctx, lp_arena *arena, const lp_encoded *file,
                             lp_raster *raster);

lp_decoder lp_decode_png, lp_decode_jpeg, lp_decode_tiff, lp_decode_webp, lp_decode_gif,
    lp_decode_bmp, lp_decode_netpbm;

bool lp_is_netpbm(const uint8_t *bytes, size_t size);
