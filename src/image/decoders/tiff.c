/* TIFF, through libtiff. Grey, RGB and CMYK samples are read as they are stored, at any depth; the
 * library turns all else, such as palettes and bilevel scans, into 8-bit RGB. */
#include "image/decoders/decoders.h"

#include "base/dynamic.h"

#include <math.h>
#include <string.h>
#include <tiffio.h>

// clang-format off
#define FUNCTIONS(X)                                                                               \
    X(TIFFOpenOptionsAlloc) X(TIFFOpenOptionsFree) X(TIFFOpenOptionsSetMaxSingleMemAlloc)          \
    X(TIFFOpenOptionsSetErrorHandlerExtR) X(TIFFOpenOptionsSetWarningHandlerExtR)                  \
    X(TIFFClientOpenExt) X(TIFFClose) X(TIFFGetFieldDefaulted) X(TIFFReadDirectory)                \
    X(TIFFIsTiled) X(TIFFComputeStrip) X(TIFFComputeTile) X(TIFFReadEncodedStrip)                  \
    X(TIFFReadEncodedTile) X(TIFFReadRGBAImageOriented)
// clang-format on
LP_DYNAMIC(libtiff, "libtiff.so.6", FUNCTIONS)

enum { LARGEST_BLOCK = INT32_MAX };

typedef struct decoder {
    libtiff lib;
    TIFF *tiff;
    const lp_encoded *file;
    size_t at;
    char cause[120]; /* Of the latest error. */

    uint16_t bits, format, samples, photometric;
    bool tiled, planes;      /* Each channel may be stored apart. */
    size_t height, width;    /* Of a block: a strip or a tile. */
    size_t stride, scanline; /* Its samples a pixel, and its bytes a scanline. */
} decoder;

/* ---- The file, as libtiff sees it ---- */

static tmsize_t read_bytes(thandle_t user, void *bytes, tmsize_t wanted) {
    decoder *d = user;
    const size_t at = lp_min(d->at, d->file->size);
    const size_t size = lp_min((size_t)wanted, d->file->size - at);
    memcpy(bytes, d->file->bytes + at, size);
    d->at += size;
    return (tmsize_t)size;
}

static toff_t seek(thandle_t user, toff_t offset, int whence) {
    decoder *d = user;
    return d->at = offset + (whence == SEEK_CUR ? d->at : whence == SEEK_END ? d->file->size : 0);
}

static toff_t file_size(thandle_t user) {
    return ((const decoder *)user)->file->size;
}

static int close_file(thandle_t user) {
    LP_UNUSED(user);
    return 0;
}

/* `user` is NULL for a warning. */
__attribute__((format(printf, 4, 0))) static int
keep_cause(TIFF *tiff, void *user, const char *module, const char *format, va_list arguments) {
    LP_UNUSED(tiff, module);
    decoder *d = user;
    if (d)
        vsnprintf(d->cause, sizeof d->cause, format, arguments);
    return true;
}

static lp_status open_file(lp_context *ctx, decoder *d) {
    TIFFOpenOptions *options = d->lib.TIFFOpenOptionsAlloc();
    if (!options)
        return LP_FAIL(ctx, LP_NO_MEMORY, "%s: out of memory", d->file->name);
    d->lib.TIFFOpenOptionsSetMaxSingleMemAlloc(options, LARGEST_BLOCK);
    d->lib.TIFFOpenOptionsSetErrorHandlerExtR(options, keep_cause, d);
    d->lib.TIFFOpenOptionsSetWarningHandlerExtR(options, keep_cause, NULL);
    d->tiff = d->lib.TIFFClientOpenExt("TIFF", "rm", d, read_bytes, read_bytes, seek, close_file,
                                       file_size, NULL, NULL, options);
    d->lib.TIFFOpenOptionsFree(options);
    return d->tiff ? LP_OK : LP_DAMAGED(ctx, d->file, d->cause);
}

static uint16_t short_tag(const decoder *d, uint32_t tag) {
    uint16_t value = 0;
    d->lib.TIFFGetFieldDefaulted(d->tiff, tag, &value);
    return value;
}

static uint32_t long_tag(const decoder *d, uint32_t tag) {
    uint32_t value = 0;
    d->lib.TIFFGetFieldDefaulted(d->tiff, tag, &value);
    return value;
}

/* ---- Samples as they are stored ---- */

#define LOAD(type, bytes, index) (float)((const type *)(bytes))[index]

static float sample_at(const decoder *d, const uint8_t *scanline, size_t i) {
    const bool is_signed = d->format == SAMPLEFORMAT_INT;
    if (d->format == SAMPLEFORMAT_IEEEFP)
        return d->bits == 32 ? LOAD(float, scanline, i) : LOAD(double, scanline, i);
    if (d->bits == 32)
        return is_signed ? LOAD(int32_t, scanline, i) : LOAD(uint32_t, scanline, i);
    if (d->bits == 16)
        return is_signed ? LOAD(int16_t, scanline, i) : LOAD(uint16_t, scanline, i);
    if (is_signed)
        return LOAD(int8_t, scanline, i);
    /* Packed, the highest bit first. The block has two bytes to spare. */
    const size_t bit = i * d->bits;
    const uint8_t *at = scanline + bit / 8;
    const unsigned word = (unsigned)(at[0] << 16 | at[1] << 8 | at[2]);
    return (float)(word >> (24 - d->bits - bit % 8) & ((1U << d->bits) - 1));
}

static bool has_plain_samples(const decoder *d, size_t colours) {
    const bool usual = d->bits == 8 || d->bits == 16 || d->bits == 32;
    return colours && d->samples >= colours &&
           (d->format == SAMPLEFORMAT_IEEEFP ? d->bits == 32 || d->bits == 64
            : d->format == SAMPLEFORMAT_INT
                ? usual
                : d->format == SAMPLEFORMAT_UINT && (usual || (d->bits > 8 && d->bits < 16)));
}

static void describe_samples(const decoder *d, lp_raster *raster) {
    uint16_t extras = 0, *kinds = NULL;
    d->lib.TIFFGetFieldDefaulted(d->tiff, TIFFTAG_EXTRASAMPLES, &extras, &kinds);
    const uint16_t kind = extras && d->samples > raster->colours ? kinds[0] : 0;
    raster->premultiplied = kind == EXTRASAMPLE_ASSOCALPHA;
    raster->alpha = raster->premultiplied || kind == EXTRASAMPLE_UNASSALPHA;
    /* A microscope's channels are shown as red, green and blue. */
    if (d->photometric == PHOTOMETRIC_MINISBLACK && d->samples > 1 && !raster->alpha)
        raster->colours = 3;
    raster->more_pages = d->samples > lp_raster_channels(raster);
    raster->deep = d->bits > 8 || d->format == SAMPLEFORMAT_INT;
    raster->white = d->format == SAMPLEFORMAT_IEEEFP
                        ? 1
                        : exp2f((float)(d->bits - (d->format == SAMPLEFORMAT_INT))) - 1;
}

static void copy_channel(const decoder *d, const uint8_t *block, size_t top, size_t left,
                         size_t channel, lp_raster *raster) {
    const size_t channels = lp_raster_channels(raster), first = d->planes ? 0 : channel;
    const size_t width = lp_min(d->width, raster->width - left);
    const bool inverted = channel < raster->colours && (d->photometric == PHOTOMETRIC_MINISWHITE ||
                                                        d->photometric == PHOTOMETRIC_SEPARATED);
    for (size_t y = top; y < lp_min(top + d->height, raster->height); y++, block += d->scanline) {
        const size_t at = (y * raster->width + left) * channels + channel;
        for (size_t x = 0; raster->deep && x < width; x++) {
            const float sample = sample_at(d, block, x * d->stride + first);
            ((float *)raster->samples)[at + x * channels] =
                inverted ? raster->white - sample : sample;
        }
        uint8_t *bytes = (uint8_t *)raster->samples + at;
        for (size_t x = 0, count = raster->deep ? 0 : width; x < count; x++)
            bytes[x * channels] = block[x * d->stride + first] ^ (inverted ? UINT8_MAX : 0);
    }
}

static bool read_block(const decoder *d, uint32_t top, uint32_t left, uint16_t plane,
                       uint8_t *block) {
    const libtiff *lib = &d->lib;
    const tmsize_t size = (tmsize_t)(d->height * d->scanline);
    if (d->tiled)
        return lib->TIFFReadEncodedTile(d->tiff, lib->TIFFComputeTile(d->tiff, left, top, 0, plane),
                                        block, size) > 0;
    return lib->TIFFReadEncodedStrip(d->tiff, lib->TIFFComputeStrip(d->tiff, top, plane), block,
                                     size) > 0;
}

static lp_status read_samples(lp_context *ctx, lp_arena *arena, decoder *d, lp_raster *raster) {
    d->tiled = d->lib.TIFFIsTiled(d->tiff);
    d->planes = short_tag(d, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    d->height = d->tiled ? long_tag(d, TIFFTAG_TILELENGTH)
                         : lp_min(long_tag(d, TIFFTAG_ROWSPERSTRIP), raster->height);
    d->width = d->tiled ? long_tag(d, TIFFTAG_TILEWIDTH) : raster->width;
    d->stride = d->planes ? 1 : d->samples;
    d->scanline = lp_ceil_div(d->width * d->stride * d->bits, 8);
    if (!d->height || !d->scanline || d->height > LARGEST_BLOCK / d->scanline)
        return LP_DAMAGED(ctx, d->file, "a bad size of strips or tiles");
    LP_SCRATCH(scratch);
    uint8_t *block;
    LP_NEW(ctx, &scratch, block, d->height * d->scanline + 2);
    LP_TRY(lp_raster_allocate(ctx, arena, raster));
    const size_t channels = lp_min(lp_raster_channels(raster), d->samples);
    for (size_t top = 0; top < raster->height; top += d->height)
        for (size_t left = 0; left < raster->width; left += d->width)
            for (size_t c = 0; c < channels; c++) {
                if ((d->planes || c == 0) &&
                    !read_block(d, (uint32_t)top, (uint32_t)left, (uint16_t)c, block))
                    return LP_DAMAGED(ctx, d->file, d->cause);
                copy_channel(d, block, top, left, c, raster);
            }
    return LP_OK;
}

/* ---- The picture ---- */

/* Asking for the file's own orientation leaves the turning to lp_develop. */
static lp_status read_rendered(lp_context *ctx, lp_arena *arena, decoder *d, lp_raster *raster) {
    const size_t count = raster->height * raster->width;
    uint32_t *words;
    LP_NEW(ctx, arena, words, count);
    if (!d->lib.TIFFReadRGBAImageOriented(d->tiff, (uint32_t)raster->width,
                                          (uint32_t)raster->height, words, (int)raster->orientation,
                                          true))
        return LP_DAMAGED(ctx, d->file, d->cause);
    raster->colours = 3;
    uint8_t *to = raster->samples = words;
    for (size_t i = 0; i < count; i++) {
        const uint32_t word = words[i];
        *to++ = (uint8_t)TIFFGetR(word);
        *to++ = (uint8_t)TIFFGetG(word);
        *to++ = (uint8_t)TIFFGetB(word);
    }
    return LP_OK;
}

/* Smaller copies of the picture are no further pages. */
static bool has_more_pages(const decoder *d) {
    while (d->lib.TIFFReadDirectory(d->tiff))
        if (!(long_tag(d, TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE))
            return true;
    return false;
}

static lp_status read_picture(lp_context *ctx, lp_arena *arena, decoder *d, lp_raster *raster) {
    LP_TRY(lp_raster_set_size(ctx, d->file, long_tag(d, TIFFTAG_IMAGELENGTH),
                              long_tag(d, TIFFTAG_IMAGEWIDTH), raster));
    raster->orientation = short_tag(d, TIFFTAG_ORIENTATION);
    d->bits = short_tag(d, TIFFTAG_BITSPERSAMPLE);
    d->format = short_tag(d, TIFFTAG_SAMPLEFORMAT);
    d->samples = short_tag(d, TIFFTAG_SAMPLESPERPIXEL);
    d->photometric = PHOTOMETRIC_MINISBLACK;
    d->lib.TIFFGetFieldDefaulted(d->tiff, TIFFTAG_PHOTOMETRIC, &d->photometric);
    raster->colours = d->photometric <= PHOTOMETRIC_MINISBLACK  ? 1
                      : d->photometric == PHOTOMETRIC_RGB       ? 3
                      : d->photometric == PHOTOMETRIC_SEPARATED ? 4
                                                                : 0;
    const bool plain = has_plain_samples(d, raster->colours);
    if (plain)
        describe_samples(d, raster);
    if (d->file->header_only)
        return LP_OK;
    uint32_t size;
    const void *profile;
    if (d->lib.TIFFGetFieldDefaulted(d->tiff, TIFFTAG_ICCPROFILE, &size, &profile) && size)
        LP_TRY(lp_raster_set_profile(ctx, arena, profile, size, raster));
    LP_TRY((plain ? read_samples : read_rendered)(ctx, arena, d, raster));
    raster->more_pages |= has_more_pages(d);
    return LP_OK;
}

lp_status lp_decode_tiff(lp_context *ctx, lp_arena *arena, const lp_encoded *file,
                         lp_raster *raster) {
    decoder d = {.file = file, .cause = "bad pixels"};
    LP_TRY(load_libtiff(ctx, &d.lib));
    LP_TRY(open_file(ctx, &d));
    const lp_status status = read_picture(ctx, arena, &d, raster);
    d.lib.TIFFClose(d.tiff);
    return status;
}
