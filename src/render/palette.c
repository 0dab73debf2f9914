#include "render/palette.h"

#include "render/picture.h"

#include <png.h>

enum { GAP = 8 };

lp_status lp_palette_write(lp_context *ctx, FILE *stream, lp_shape shape, const lp_palette *palette,
                           const uint8_t *places) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)shape.width,
                       .height = (png_uint_32)shape.height,
                       .format = PNG_FORMAT_RGB_COLORMAP,
                       .flags = PNG_IMAGE_FLAG_FAST,
                       .colormap_entries = (png_uint_32)palette->count};
    /* A write error stays on the stream, for whoever closes it. */
    if (!png_image_write_to_stdio(&image, stream, 0, places, 0, palette->colours) &&
        !ferror(stream))
        return LP_FAIL(ctx, LP_NO_MEMORY, "cannot draw a picture: %s", image.message);
    return LP_OK;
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
                lp_canvas_pixel(&canvas, y, x)[k] =
                    original->pixels[at * shape.channels + (shape.channels == 3 ? k : 0)];
                lp_canvas_pixel(&canvas, y, shape.width + GAP + x)[k] =
                    palette->colours[places[at]][k];
            }
    LP_TRY(lp_canvas_encode(ctx, &scratch, &canvas, &png));
    fwrite(png.data, 1, png.size, stream);
    return LP_OK;
}
