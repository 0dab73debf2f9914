#include "image/image.h"

#include "base/names.h"

#include <string.h>

#define MAGIC(at, bytes) at, bytes, sizeof(bytes) - 1

/* Types without a decoder are listed so that they are refused by name, not skipped as strays. */
static const struct image_type {
    const char *name, *pattern;
    size_t magic_at;
    const char *magic;
    size_t magic_size;
    lp_decoder *decode;
} types[] = {
    {"PNG", "*.png", MAGIC(0, "\x89PNG"), lp_decode_png},
    {"JPEG", "*.jp[eg]|*.jpeg|*.jfif", MAGIC(0, "\xff\xd8\xff"), lp_decode_jpeg},
    {"TIFF", "*.tif", MAGIC(0, "II*\0")},
    {"TIFF", "*.tiff", MAGIC(0, "MM\0*")},
    {"HEIC", "*.hei[cf]", MAGIC(4, "ftyphei")},
    {"AVIF", "*.avif", MAGIC(4, "ftypavi")},
    {"WebP", "*.webp", MAGIC(8, "WEBPVP8")},
    {"GIF", "*.gif", MAGIC(0, "GIF8")},
    {"BMP", "*.bmp", MAGIC(0, "BM")},
    {"JPEG 2000", "*.jp2|*.j2k"},
    {"JPEG XL", "*.jxl"},
    {"Netpbm", "*.p[bgnp]m"},
    {"DICOM", "*.dcm"},
};

static const struct image_type *find_type(const lp_input *input) {
    /* Text may start with BM too, but holds no zero. */
    const bool binary = memchr(input->head, 0, lp_min(input->head_size, 64));
    for (const struct image_type *type = types; type < types + LP_COUNT(types); type++)
        if (type->magic && (binary || type->decode) &&
            input->head_size >= type->magic_at + type->magic_size &&
            memcmp(input->head + type->magic_at, type->magic, type->magic_size) == 0)
            return type;
    return NULL;
}

const char *lp_image_type(const lp_input *input) {
    const struct image_type *type = find_type(input);
    return type ? type->name : NULL;
}

const char *lp_image_type_of_name(const char *name) {
    const char *extension = strrchr(name, '.');
    for (size_t i = 0; extension && i < LP_COUNT(types); i++)
        if (lp_name_fits(extension, types[i].pattern))
            return types[i].name;
    return NULL;
}

lp_status lp_image_check_size(lp_context *ctx, const char *name, size_t height, size_t width) {
    if (height * width > LP_MOST_PIXELS)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: %zux%zu pixels are past the limit of %d", name,
                       height, width, LP_MOST_PIXELS);
    return LP_OK;
}

static void merge_grey_channels(lp_image *image) {
    const size_t count = image->shape.height * image->shape.width;
    uint8_t *pixels = image->pixels;
    for (size_t i = 0; i < count; i++)
        if (pixels[3 * i] != pixels[3 * i + 1] || pixels[3 * i] != pixels[3 * i + 2])
            return;
    for (size_t i = 0; i < count; i++)
        pixels[i] = pixels[3 * i];
    image->shape.channels = 1;
}

lp_status lp_image_decode(lp_context *ctx, lp_arena *arena, lp_input *input, size_t least,
                          lp_image *image) {
    const struct image_type *type = find_type(input);
    if (!type || !type->decode) {
        const char *name = type ? type->name : lp_image_type_of_name(input->name);
        if (!name || strcmp(name, "PNG") == 0 || strcmp(name, "JPEG") == 0)
            return LP_FAIL(ctx, LP_BAD_INPUT, "%s: %s", input->name,
                           input->head_size ? "not a PNG or JPEG picture" : "the file is empty");
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: cannot read %s pictures; convert it to PNG or JPEG",
                       input->name, name);
    }
    LP_TRY(lp_input_peek(ctx, input, SIZE_MAX));
    const lp_decoding file = {input->name, input->head, input->head_size, least};
    LP_TRY(type->decode(ctx, arena, &file, image));
    if (least != LP_SIZE_ONLY && image->shape.channels == 3)
        merge_grey_channels(image);
    return LP_OK;
}

lp_status lp_image_read(lp_context *ctx, lp_arena *arena, const char *path, lp_image *image) {
    LP_INPUT(input);
    LP_TRY(lp_input_open(ctx, path, &input));
    return lp_image_decode(ctx, arena, &input, LP_MOST_PIXELS, image);
}
