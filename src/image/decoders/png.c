#include "image/decoders/decoders.h"

#include <png.h>
#include <string.h>

typedef struct decoder {
    const lp_encoded *file;
    size_t at;
    png_structp png;
    png_infop info;
    bool has_pixels;
    char cause[80];
} decoder;

static void leave(png_structp png, const char *cause) {
    decoder *d = png_get_error_ptr(png);
    snprintf(d->cause, sizeof d->cause, "%s", cause);
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, const char *warning) {
    LP_UNUSED(png, warning);
}

static void read_bytes(png_structp png, png_bytep bytes, size_t size) {
    decoder *d = png_get_io_ptr(png);
    if (size > d->file->size - d->at)
        png_error(png, "the file ends early");
    memcpy(bytes, d->file->bytes + d->at, size);
    d->at += size;
}

static void find_orientation(const decoder *d, lp_raster *raster) {
    png_bytep exif;
    png_uint_32 size;
    if (!d->file->as_stored && png_get_eXIf_1(d->png, d->info, &size, &exif))
        raster->orientation = lp_exif_orientation(exif, size);
}

/* A profile describes the colours whole. Without one, the file's gamma is brought to sRGB's. */
static lp_status take_colours(lp_context *ctx, lp_arena *arena, const decoder *d,
                              lp_raster *raster) {
    png_charp name;
    png_bytep profile;
    png_uint_32 size;
    if (!d->file->as_stored && png_get_iCCP(d->png, d->info, &name, &(int){0}, &profile, &size))
        return lp_raster_set_profile(ctx, arena, profile, size, raster);
    png_set_alpha_mode_fixed(d->png, PNG_ALPHA_PNG, PNG_DEFAULT_sRGB);
    return LP_OK;
}

/* From the end, since each float covers samples that come after its own. */
static void widen(lp_raster *raster) {
    const uint8_t *bytes = raster->samples;
    for (size_t i = raster->height * raster->width * lp_raster_channels(raster); i--;)
        ((float *)raster->samples)[i] = (float)(bytes[2 * i] << 8 | bytes[2 * i + 1]);
}

/* libpng leaves this function by longjmp, so it holds nothing that needs releasing. */
static lp_status decompress(lp_context *ctx, lp_arena *arena, decoder *d, lp_raster *raster) {
    png_structp png = d->png;
    png_set_read_fn(png, d, read_bytes);
    png_read_info(png, d->info);
    LP_TRY(lp_raster_set_size(ctx, d->file, png_get_image_height(png, d->info),
                              png_get_image_width(png, d->info), raster));
    raster->deep = png_get_bit_depth(png, d->info) > 8;
    raster->white = UINT16_MAX;
    raster->more_pages = memmem(d->file->bytes, d->at, "\0\0\0\10acTL", 8);
    find_orientation(d, raster);
    if (d->file->header_only)
        return LP_OK;
    LP_TRY(take_colours(ctx, arena, d, raster));
    png_set_expand(png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, d->info);
    raster->colours = png_get_color_type(png, d->info) & PNG_COLOR_MASK_COLOR ? 3 : 1;
    raster->alpha = png_get_color_type(png, d->info) & PNG_COLOR_MASK_ALPHA;
    LP_TRY(lp_raster_allocate(ctx, arena, raster));
    const size_t scanline = png_get_rowbytes(png, d->info);
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < raster->height; y++)
            png_read_row(png, (uint8_t *)raster->samples + y * scanline, NULL);
    if (raster->deep)
        widen(raster);
    d->has_pixels = true;
    png_read_end(png, d->info); /* Exif may follow the pixels. */
    find_orientation(d, raster);
    return LP_OK;
}

static lp_status catch_errors(lp_context *ctx, lp_arena *arena, decoder *d, lp_raster *raster) {
    if (!setjmp(png_jmpbuf(d->png)))
        return decompress(ctx, arena, d, raster);
    if (d->has_pixels)
        return LP_OK;
    return LP_DAMAGED(ctx, d->file, d->cause);
}

lp_status lp_decode_png(lp_context *ctx, lp_arena *arena, const lp_encoded *file,
                        lp_raster *raster) {
    decoder d = {.file = file};
    d.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &d, leave, ignore_warning);
    d.info = png_create_info_struct(d.png);
    lp_status status = LP_NO_MEMORY;
    if (d.info)
        status = catch_errors(ctx, arena, &d, raster);
    else
        lp_explain(ctx, "%s: out of memory", file->name);
    png_destroy_read_struct(&d.png, &d.info, NULL);
    return status;
}
