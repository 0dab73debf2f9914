#include "image/decoders/encoded.h"

#include <string.h>

lp_status lp_raster_set_size(lp_context *ctx, const lp_encoded *file, size_t height, size_t width,
                             lp_raster *raster) {
    if (!height || !width)
        return LP_DAMAGED(ctx, file, "no pixels");
    if (height > LP_MOST_PIXELS / width)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: %zux%zu pixels are past the limit of %d", file->name,
                       height, width, LP_MOST_PIXELS);
    raster->full_size.height = raster->height = height;
    raster->full_size.width = raster->width = width;
    return LP_OK;
}

lp_status lp_raster_allocate(lp_context *ctx, lp_arena *arena, lp_raster *raster) {
    raster->samples =
        lp_allocate(ctx, arena, raster->height, raster->width * lp_raster_channels(raster),
                    raster->deep ? sizeof(float) : 1);
    return raster->samples ? LP_OK : LP_NO_MEMORY;
}

lp_status lp_raster_set_profile(lp_context *ctx, lp_arena *arena, const void *profile, size_t size,
                                lp_raster *raster) {
    uint8_t *copy;
    LP_NEW(ctx, arena, copy, size);
    raster->profile = memcpy(copy, profile, size);
    raster->profile_size = size;
    return LP_OK;
}

/* A number inside Exif's TIFF structure; 0 past its end. */
static size_t tiff_number(const uint8_t *tiff, size_t size, size_t at, size_t bytes) {
    size_t number = 0;
    for (size_t i = 0; at + bytes <= size && i < bytes; i++)
        number = number << 8 | tiff[at + (tiff[0] == 'M' ? i : bytes - 1 - i)];
    return number;
}

unsigned lp_exif_orientation(const uint8_t *exif, size_t size) {
    enum { PREFIX = 6, ENTRY = 12, ORIENTATION_TAG = 0x112 };
    if (size >= PREFIX && memcmp(exif, "Exif\0", PREFIX) == 0) {
        exif += PREFIX;
        size -= PREFIX;
    }
    const size_t list = tiff_number(exif, size, 4, 4);
    for (size_t i = 0; i < tiff_number(exif, size, list, 2); i++)
        if (tiff_number(exif, size, list + 2 + i * ENTRY, 2) == ORIENTATION_TAG)
            return (unsigned)tiff_number(exif, size, list + 2 + i * ENTRY + 8, 2);
    return 0;
}
