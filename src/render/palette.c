#include "render/palette.h"

#include "render/picture.h"

#include <png.h>
#include <string.h>

enum { GAP = 8, MOST_ENTRIES = 256 };

static lp_status write_png(lp_context *ctx, FILE *stream, lp_shape shape, png_uint_32 format,
                           const void *pixels, const void *entries, size_t count) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)shape.width,
                       .height = (png_uint_32)shape.height,
                       .format = format,
                       .flags = PNG_IMAGE_FLAG_FAST,
                       .colormap_entries = (png_uint_32)count};
    /* A write error stays on the stream, for whoever closes it. */
    if (!png_image_write_to_stdio(&image, stream, 0, pixels, 0, entries) && !ferror(stream))
        return LP_FAIL(ctx, LP_NO_MEMORY, "cannot draw a picture: %s", image.message);
    return LP_OK;
}

/* Each pair of a colour and an alpha takes an entry. Soft edges may need more than a PNG file's
 * palette has, and are then written pixel by pixel. */
static lp_status write_with_alpha(lp_context *ctx, FILE *stream, const lp_image *original,
                                  const lp_palette *palette, const uint8_t *places) {
    const size_t count = original->shape.height * original->shape.width;
    LP_SCRATCH(scratch);
    uint8_t(*pixels)[4], entries[MOST_ENTRIES][4], *indices;
    size_t(*entry_of)[LP_WHITE + 1], used = 0; /* Counts from 1. */
    LP_NEW(ctx, &scratch, pixels, count);
    LP_NEW(ctx, &scratch, indices, count);
    LP_NEW(ctx, &scratch, entry_of, palette->count);
    for (size_t i = 0; i < count; i++) {
        memcpy(pixels[i], palette->colours[places[i]], 3);
        pixels[i][3] = original->alpha[i];
        size_t *entry = &entry_of[places[i]][original->alpha[i]];
        if (!*entry && (*entry = ++used) <= MOST_ENTRIES)
            memcpy(entries[used - 1], pixels[i], sizeof *entries);
        indices[i] = (uint8_t)(*entry - 1);
    }
    return used > MOST_ENTRIES
               ? write_png(ctx, stream, original->shape, PNG_FORMAT_RGBA, pixels, NULL, 0)
               : write_png(ctx, stream, original->shape, PNG_FORMAT_RGBA_COLORMAP, indices, entries,
                           used);
}

lp_status lp_palette_write(lp_context *ctx, FILE *stream, const lp_image *original,
                           const lp_palette *palette, const uint8_t *places) {
    return original->alpha ? write_with_alpha(ctx, stream, original, palette, places)
                           : write_png(ctx, stream, original->shape, PNG_FORMAT_RGB_COLORMAP,
                                       places, palette->colours, palette->count);
}

lp_status lp_palette_compare(lp_context *ctx, FILE *stream, const lp_image *original,
                             const lp_palette *palette, const uint8_t *places) {
    const lp_shape shape = original->shape;
    LP_SCRATCH(scratch);
    lp_canvas canvas;
    lp_buffer png = {0};
    LP_TRY(lp_canvas_new(ctx, &scratch, shape.height, 2 * shape.width + GAP, &canvas));
    for (size_t y = 0, at = 0; y < shape.height; y++)
        for (size_t x = 0; x < shape.width; x++, at++)
            for (size_t k = 0; k < 3; k++) {
                const unsigned alpha = original->alpha ? original->alpha[at] : LP_WHITE;
                lp_canvas_pixel(&canvas, y, x)[k] =
                    lp_blend(lp_pixel(original, y, x)[k % shape.channels], alpha, LP_WHITE);
                lp_canvas_pixel(&canvas, y, shape.width + GAP + x)[k] =
                    lp_blend(palette->colours[places[at]][k], alpha, LP_WHITE);
            }
    LP_TRY(lp_canvas_encode(ctx, &scratch, &canvas, &png));
    fwrite(png.data, 1, png.size, stream);
    return LP_OK;
}
