#include "image/develop.h"

#include "image/profile.h"

static size_t count_pixels(const lp_image *image) {
    return image->shape.height * image->shape.width;
}

/* Returns whether more than a hundredth of the pixels are cut off. */
static bool narrow_to_levels(const lp_raster *raster, lp_range range, uint8_t *levels) {
    const size_t count = raster->height * raster->width;
    if (!lp_range_is_set(range))
        range = (lp_range){0, raster->white};
    const float gain = LP_WHITE / (range.high - range.low), *sample = raster->samples;
    size_t outside = 0;
    for (size_t i = 0; i < count; i++) {
        for (size_t c = 0; c < raster->colours; c++) {
            const float level = (*sample++ - range.low) * gain;
            outside += level < -1 || level > LP_WHITE + 1;
            *levels++ = lp_to_level(level);
        }
        if (raster->alpha)
            *levels++ = lp_to_level(*sample++ * LP_WHITE / raster->white);
    }
    return outside > 1 + count * raster->colours / 100;
}

static lp_status split_alpha(lp_context *ctx, lp_arena *arena, bool premultiplied,
                             lp_image *image) {
    const size_t count = count_pixels(image), channels = image->shape.channels;
    LP_NEW(ctx, arena, image->alpha, count);
    const uint8_t *from = image->pixels;
    uint8_t *to = image->pixels;
    for (size_t i = 0; i < count; i++, from += channels + 1) {
        const uint8_t alpha = image->alpha[i] = from[channels];
        for (size_t c = 0; c < channels; c++)
            *to++ = premultiplied && alpha ? lp_to_level((float)from[c] * LP_WHITE / (float)alpha)
                                           : from[c];
    }
    return LP_OK;
}

/* White, as on paper, unless what is drawn is so light that it would vanish there. Ink counts
 * however faint it is, and a dark speck beside light strokes does not. */
static unsigned choose_backdrop(const lp_image *image, bool as_stored) {
    enum { LIGHT = 200, SPECK = 50 };
    const size_t count = count_pixels(image), channels = image->shape.channels;
    size_t ink = 0, dark_ink = 0;
    bool solid_dark = false;
    for (size_t i = 0; i < count; i++) {
        bool dark = false;
        for (size_t c = 0; c < channels; c++)
            dark |= image->pixels[i * channels + c] < LIGHT;
        ink += image->alpha[i];
        dark_ink += dark ? image->alpha[i] : 0;
        solid_dark |= dark && image->alpha[i] > LP_WHITE / 2;
    }
    const bool strokes = ink < count * LP_WHITE / 2;
    const bool light = strokes ? dark_ink * SPECK < ink : !dark_ink;
    return (as_stored ? !solid_dark : light) ? 0 : LP_WHITE;
}

static void flatten(lp_image *image, unsigned backdrop) {
    const size_t count = count_pixels(image), channels = image->shape.channels;
    uint8_t *level = image->pixels;
    for (size_t i = 0; i < count; i++) {
        const unsigned alpha = image->alpha[i];
        for (size_t c = 0; c < channels; c++, level++)
            *level = lp_blend(*level, alpha, backdrop);
    }
    image->alpha = NULL;
}

static void inks_to_light(lp_image *image) {
    const size_t count = count_pixels(image);
    uint8_t *pixels = image->pixels;
    for (size_t i = 0; i < count; i++) {
        const unsigned key = pixels[4 * i + 3];
        for (size_t c = 0; c < 3; c++)
            pixels[3 * i + c] = lp_blend(pixels[4 * i + c], key, 0);
    }
    image->shape.channels = 3;
}

static void merge_grey_channels(lp_image *image) {
    if (image->shape.channels != 3)
        return;
    const size_t count = count_pixels(image);
    uint8_t *pixels = image->pixels;
    for (size_t i = 0; i < count; i++)
        if (pixels[3 * i] != pixels[3 * i + 1] || pixels[3 * i] != pixels[3 * i + 2])
            return;
    for (size_t i = 0; i < count; i++)
        pixels[i] = pixels[3 * i];
    image->shape.channels = 1;
}

/* Exif's codes above 4 make columns of the scanlines. */
static lp_shape upright(lp_shape stored, unsigned orientation) {
    return orientation > 4 ? (lp_shape){stored.width, stored.height, stored.channels} : stored;
}

static lp_status turn(lp_context *ctx, lp_arena *arena, lp_shape stored, unsigned orientation,
                      uint8_t **plane) {
    const lp_shape shape = upright(stored, orientation);
    const bool turned = orientation > 4, from_right = (orientation & 3) >= 2,
               from_below = (orientation - 1) & 2;
    const uint8_t *from = *plane;
    uint8_t *to;
    LP_NEW_GRID(ctx, arena, to, shape.height, shape.width * shape.channels);
    for (size_t y = 0; y < stored.height; y++)
        for (size_t x = 0; x < stored.width; x++) {
            const size_t down = turned ? x : y, across = turned ? y : x;
            const size_t at = (from_below ? shape.height - 1 - down : down) * shape.width +
                              (from_right ? shape.width - 1 - across : across);
            for (size_t c = 0; c < shape.channels; c++)
                to[at * shape.channels + c] = *from++;
        }
    *plane = to;
    return LP_OK;
}

static lp_status make_upright(lp_context *ctx, lp_arena *arena, unsigned orientation,
                              lp_image *image) {
    const lp_shape stored = image->shape;
    image->shape = upright(stored, orientation);
    if (image->alpha)
        LP_TRY(turn(ctx, arena, (lp_shape){stored.height, stored.width, 1}, orientation,
                    &image->alpha));
    return turn(ctx, arena, stored, orientation, &image->pixels);
}

lp_status lp_develop(lp_context *ctx, lp_arena *arena, const lp_raster *raster,
                     const lp_image_options *options, lp_image *image) {
    const unsigned orientation = raster->orientation <= 8 ? raster->orientation : 0;
    *image = (lp_image){.shape = {raster->height, raster->width, raster->colours},
                        .pixels = raster->samples,
                        .full_size = upright(raster->full_size, orientation),
                        .deep = raster->deep,
                        .more_pages = raster->more_pages,
                        .suits_browsers = raster->suits_browsers && !raster->deep};
    if (options->header_only)
        return LP_OK;
    if (raster->deep)
        image->clipped = narrow_to_levels(raster, options->range, image->pixels);
    if (raster->alpha)
        LP_TRY(split_alpha(ctx, arena, raster->premultiplied, image));
    if (raster->alpha && !options->keep_alpha)
        flatten(image, choose_backdrop(image, options->as_stored));
    merge_grey_channels(image);
    if (raster->profile && !options->as_stored)
        LP_TRY(lp_convert_to_srgb(ctx, raster->profile, raster->profile_size, image));
    if (image->shape.channels == 4) {
        inks_to_light(image);
        merge_grey_channels(image);
    }
    return orientation > 1 ? make_upright(ctx, arena, orientation, image) : LP_OK;
}
