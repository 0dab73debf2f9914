/* PBM, PGM and PPM, plain or raw. stb_image reads neither PBM nor plain files and ignores the
 * largest value, and libnetpbm ends the process on an error. */
#include "image/decoders/decoders.h"

typedef struct reader {
    const uint8_t *at, *end;
    bool failed;
    bool raw, bitmap;
    size_t height, width, colours, white;
} reader;

static void skip_blanks(reader *r) {
    for (bool comment = false; r->at < r->end; r->at++) {
        comment = *r->at == '#' || (comment && *r->at != '\n' && *r->at != '\r');
        if (!comment && *r->at > ' ')
            return;
    }
}

static size_t read_number(reader *r, size_t most_digits) {
    skip_blanks(r);
    size_t number = 0, digits = 0;
    for (; r->at < r->end && digits < most_digits && *r->at >= '0' && *r->at <= '9'; digits++)
        number = 10 * number + (size_t)(*r->at++ - '0');
    r->failed |= !digits;
    return number;
}

static reader read_header(const uint8_t *bytes, size_t size) {
    if (size < 3 || bytes[0] != 'P' || bytes[1] < '1' || bytes[1] > '6' || bytes[2] > ' ')
        return (reader){.failed = true};
    const int kind = bytes[1] - '1';
    reader r = {.at = bytes + 2,
                .end = bytes + size,
                .raw = kind >= 3,
                .bitmap = kind % 3 == 0,
                .colours = kind % 3 == 2 ? 3 : 1};
    r.width = read_number(&r, 9);
    r.height = read_number(&r, 9);
    r.white = r.bitmap ? 1 : read_number(&r, 9);
    r.failed |= !r.white || r.white > UINT16_MAX || r.at == r.end || *r.at > ' ';
    r.at += !r.failed;
    return r;
}

bool lp_is_netpbm(const uint8_t *bytes, size_t size) {
    return !read_header(bytes, size).failed;
}

/* The bytes that a scanline takes, or at least takes in a plain file. */
static size_t scanline_size(const reader *r) {
    return r->raw && r->bitmap ? lp_ceil_div(r->width, 8)
                               : r->width * r->colours * (r->raw && r->white > UINT8_MAX ? 2 : 1);
}

static size_t read_sample(reader *r, size_t x) {
    if (!r->raw)
        return r->bitmap ? !read_number(r, 1) : read_number(r, 9);
    if (r->bitmap)
        return !(r->at[x / 8] >> (7 - x % 8) & 1);
    return r->white > UINT8_MAX ? (size_t)(r->at[2 * x] << 8 | r->at[2 * x + 1]) : r->at[x];
}

lp_status lp_decode_netpbm(lp_context *ctx, lp_arena *arena, const lp_encoded *file,
                           lp_raster *raster) {
    reader r = read_header(file->bytes, file->size);
    if (r.failed)
        return LP_DAMAGED(ctx, file, "a bad header");
    LP_TRY(lp_raster_set_size(ctx, file, r.height, r.width, raster));
    raster->colours = r.colours;
    raster->deep = r.white > UINT8_MAX;
    raster->white = (float)r.white;
    if (file->header_only)
        return LP_OK;
    if (r.height * scanline_size(&r) > (size_t)(r.end - r.at))
        return LP_DAMAGED(ctx, file, "the file ends early");
    LP_TRY(lp_raster_allocate(ctx, arena, raster));
    uint8_t levels[UINT8_MAX + 1], *bytes = raster->samples;
    for (size_t i = 0; i < LP_COUNT(levels); i++)
        levels[i] = (uint8_t)((lp_min(i, r.white) * UINT8_MAX + r.white / 2) / r.white);
    float *floats = raster->samples;
    for (size_t y = 0; y < r.height; y++, r.at += r.raw ? scanline_size(&r) : 0)
        for (size_t x = 0; x < r.width * r.colours; x++) {
            const size_t sample = read_sample(&r, x);
            if (raster->deep)
                *floats++ = (float)sample;
            else
                *bytes++ = levels[lp_min(sample, UINT8_MAX)];
        }
    if (r.failed)
        return LP_DAMAGED(ctx, file, "a number is missing");
    skip_blanks(&r);
    raster->more_pages = lp_is_netpbm(r.at, (size_t)(r.end - r.at));
    return LP_OK;
}
