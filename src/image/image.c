#include "image/image.h"

#include "base/files/names.h"
#include "image/decoders/decoders.h"

#include <errno.h>
#include <png.h>
#include <string.h>

#define MAGIC(at, bytes) .magic_at = (at), .magic = (bytes), .magic_size = sizeof(bytes) - 1

/* Text may start with BM or GIF8 too, but holds no zero. */
static bool is_binary(const uint8_t *bytes, size_t size) {
    return memchr(bytes, 0, lp_min(size, 1024));
}

/* Types without a decoder are listed so that they are reported by name, not taken for strays. */
static const struct image_type {
    const char *name, *pattern;
    lp_decoder *decode;
    size_t magic_at;
    const char *magic;
    size_t magic_size;
    bool (*confirm)(const uint8_t *bytes, size_t size);
    bool suits_browsers;
} types[] = {
    {"PNG", "*.png", lp_decode_png, MAGIC(0, "\x89PNG"), .suits_browsers = true},
    {"JPEG", "*.jp[eg]|*.jpeg|*.jfif", lp_decode_jpeg, MAGIC(0, "\xff\xd8\xff"),
     .suits_browsers = true},
    {"TIFF", "*.tif", lp_decode_tiff, MAGIC(0, "II*\0")},
    {"TIFF", "*.tiff", lp_decode_tiff, MAGIC(0, "MM\0*")},
    {"TIFF", "*.btf", lp_decode_tiff, MAGIC(0, "II+\0")},
    {"TIFF", "*.tf8", lp_decode_tiff, MAGIC(0, "MM\0+")},
    {"WebP", "*.webp", lp_decode_webp, MAGIC(8, "WEBPVP8"), is_binary},
    {"GIF", "*.gif", lp_decode_gif, MAGIC(0, "GIF8"), is_binary},
    {"BMP", "*.bmp|*.dib", lp_decode_bmp, MAGIC(0, "BM"), is_binary},
    {"Netpbm", "*.p[bgnp]m", lp_decode_netpbm, MAGIC(0, "P"), lp_is_netpbm},
    {"HEIC", "*.hei[cf]", MAGIC(4, "ftyphei"), is_binary},
    {"AVIF", "*.avif", MAGIC(4, "ftypavi"), is_binary},
    {"JPEG 2000", "*.jp2|*.j2k"},
    {"JPEG XL", "*.jxl"},
    {"DICOM", "*.dcm"},
};

static const struct image_type *type_by_content(const lp_input *input) {
    for (const struct image_type *type = types; type < types + LP_COUNT(types); type++)
        if (type->magic && input->head_size >= type->magic_at + type->magic_size &&
            memcmp(input->head + type->magic_at, type->magic, type->magic_size) == 0 &&
            (!type->confirm || type->confirm(input->head, input->head_size)))
            return type;
    return NULL;
}

static const struct image_type *type_by_name(const char *name) {
    const char *extension = strrchr(name, '.');
    for (size_t i = 0; extension && i < LP_COUNT(types); i++)
        if (lp_name_fits(extension, types[i].pattern))
            return &types[i];
    return NULL;
}

const char *lp_image_type(const lp_input *input) {
    const struct image_type *type = type_by_content(input);
    return type ? type->name : NULL;
}

const char *lp_image_type_of_name(const char *name) {
    const struct image_type *type = type_by_name(name);
    return type ? type->name : NULL;
}

static lp_status refuse(lp_context *ctx, const lp_input *input, const struct image_type *type) {
    type = type ? type : type_by_name(input->name);
    if (type && !type->decode && input->head_size)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: cannot read %s pictures; convert it to PNG or JPEG",
                       input->name, type->name);
    return LP_FAIL(ctx, LP_BAD_INPUT, "%s: %s", input->name,
                   input->head_size ? "not a picture" : "the file is empty");
}

static lp_status decode(lp_context *ctx, lp_arena *arena, lp_input *input,
                        const lp_image_options *options, lp_raster *raster) {
    const struct image_type *type = type_by_content(input);
    if (!type || !type->decode)
        return refuse(ctx, input, type);
    LP_TRY(lp_input_peek(ctx, input, SIZE_MAX));
    const lp_encoded file = {.name = input->name,
                             .type = type->name,
                             .bytes = input->head,
                             .size = input->head_size,
                             .least = options->least,
                             .header_only = options->header_only,
                             .as_stored = options->as_stored};
    *raster = (lp_raster){.suits_browsers = type->suits_browsers};
    errno = 0;
    const lp_status status = type->decode(ctx, arena, &file, raster);
    /* The libraries report a lack of memory as they do damage. */
    if (status != LP_OK && errno == ENOMEM)
        return LP_FAIL(ctx, LP_NO_MEMORY, "%s: out of memory", input->name);
    return status;
}

lp_status lp_image_decode(lp_context *ctx, lp_arena *arena, lp_input *input,
                          const lp_image_options *options, lp_image *image) {
    lp_raster raster;
    LP_TRY(decode(ctx, arena, input, options, &raster));
    return lp_develop(ctx, arena, &raster, options, image);
}

lp_status lp_image_extremes(lp_context *ctx, lp_input *input, lp_extremes *extremes) {
    LP_SCRATCH(scratch);
    lp_raster raster;
    LP_TRY(decode(ctx, &scratch, input, &(lp_image_options){0}, &raster));
    if (!raster.deep)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: changed while it was read", input->name);
    *extremes = lp_find_extremes(&raster);
    return LP_OK;
}

lp_status lp_image_encode(lp_context *ctx, lp_arena *arena, const lp_image *image, lp_buffer *png) {
    png_image about = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)image->shape.width,
                       .height = (png_uint_32)image->shape.height,
                       .format = image->shape.channels == 3 ? PNG_FORMAT_RGB : PNG_FORMAT_GRAY,
                       .flags = PNG_IMAGE_FLAG_FAST};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(about);
    *png = (lp_buffer){0};
    LP_TRY(lp_buffer_reserve(ctx, arena, png, size));
    if (!png_image_write_to_memory(&about, png->data, &size, 0, image->pixels, 0, NULL))
        return LP_FAIL(ctx, LP_NO_MEMORY, "cannot draw a picture: %s", about.message);
    png->size = size;
    return LP_OK;
}
