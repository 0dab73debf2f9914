#include "image/image.h"

#include <png.h>

/* White, as on paper, unless all that is drawn is so light that it would vanish there. */
static unsigned choose_backdrop(const uint8_t *pixels, size_t count, size_t channels) {
    enum { LIGHT = 200 };
    for (size_t i = 0; i < count; i++, pixels += channels + 1)
        for (size_t c = 0; c < channels; c++)
            if (pixels[channels] > UINT8_MAX / 2 && pixels[c] < LIGHT)
                return UINT8_MAX;
    return 0;
}

/* Blends stored values, as browsers do; libpng would blend light intensities. */
static void remove_alpha(lp_image *image) {
    const size_t count = image->shape.height * image->shape.width, channels = image->shape.channels;
    const unsigned backdrop = choose_backdrop(image->pixels, count, channels);
    const uint8_t *from = image->pixels;
    uint8_t *to = image->pixels;
    for (size_t i = 0; i < count; i++, from += channels + 1) {
        const unsigned alpha = from[channels];
        for (size_t c = 0; c < channels; c++)
            *to++ = (uint8_t)((from[c] * alpha + backdrop * (255 - alpha) + 127) / 255);
    }
}

static lp_status damaged(lp_context *ctx, const lp_decoding *file, const png_image *png) {
    return LP_FAIL(ctx, LP_BAD_INPUT, "%s: the PNG is damaged or cut short (%s)", file->name,
                   png->message);
}

lp_status lp_decode_png(lp_context *ctx, lp_arena *arena, const lp_decoding *file,
                        lp_image *image) {
    LP_AUTO(png_image_free) png_image png = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_memory(&png, file->bytes, file->size))
        return damaged(ctx, file, &png);
    LP_TRY(lp_image_check_size(ctx, file->name, png.height, png.width));
    png.format &= PNG_FORMAT_FLAG_COLOR | PNG_FORMAT_FLAG_ALPHA;
    png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    image->shape = (lp_shape){png.height, png.width, png.format & PNG_FORMAT_FLAG_COLOR ? 3 : 1};
    if (file->least == LP_SIZE_ONLY)
        return LP_OK;
    LP_NEW_GRID(ctx, arena, image->pixels, png.height, PNG_IMAGE_ROW_STRIDE(png));
    if (!png_image_finish_read(&png, NULL, image->pixels, 0, NULL))
        return damaged(ctx, file, &png);
    if (png.format & PNG_FORMAT_FLAG_ALPHA)
        remove_alpha(image);
    return LP_OK;
}
