/* GIF and BMP, through stb_image. */
#include "image/decoders/decoders.h"

#include "base/dynamic.h"

#include <stb_image.h>
#include <stdlib.h>
#include <string.h>

// clang-format off
#define FUNCTIONS(X)                                                                               \
    X(stbi_info_from_memory) X(stbi_load_from_callbacks) X(stbi_image_free)
// clang-format on
LP_DYNAMIC(libstb, "libstb.so.0", FUNCTIONS)

/* stb takes what a file lacks for zeros, so it is fed by hand, to see how far it reads. */
typedef struct feed {
    const lp_encoded *file;
    size_t step; /* The most bytes that it gets at a time. */
    size_t at;
    bool ran_out;
} feed;

static int give(void *user, char *bytes, int wanted) {
    enum { SIGNATURE = 18 }; /* It must be able to go back over these. */
    feed *f = user;
    const size_t left = f->file->size - f->at;
    const size_t size = lp_min(lp_min((size_t)wanted, f->at ? f->step : SIGNATURE), left);
    memcpy(bytes, f->file->bytes + f->at, size);
    f->at += size;
    f->ran_out |= !size;
    return (int)size;
}

static void skip(void *user, int count) {
    feed *f = user;
    f->at = lp_min(f->at + (size_t)count, f->file->size);
}

static int at_end(void *user) {
    const feed *f = user;
    return f->at == f->file->size;
}

static lp_status decode(lp_context *ctx, lp_arena *arena, feed *f, lp_raster *raster) {
    const lp_encoded *file = f->file;
    libstb stb;
    LP_TRY(load_libstb(ctx, &stb));
    int width, height, channels;
    if (!stb.stbi_info_from_memory(file->bytes, (int)lp_min(file->size, INT32_MAX), &width, &height,
                                   &channels))
        return LP_DAMAGED(ctx, file, "a bad header, or an unknown compression");
    /* A BMP that is stored from the top has a negative height. */
    LP_TRY(lp_raster_set_size(ctx, file, (size_t)labs(height), (size_t)width, raster));
    if (file->header_only)
        return LP_OK;
    raster->colours = 3;
    raster->alpha = channels == 4;
    LP_TRY(lp_raster_allocate(ctx, arena, raster));
    const size_t wanted = lp_raster_channels(raster);
    uint8_t *pixels = stb.stbi_load_from_callbacks(&(stbi_io_callbacks){give, skip, at_end}, f,
                                                   &width, &height, &channels, (int)wanted);
    const bool whole = pixels && !f->ran_out;
    if (whole)
        memcpy(raster->samples, pixels, raster->height * raster->width * wanted);
    stb.stbi_image_free(pixels);
    return whole ? LP_OK : LP_DAMAGED(ctx, file, f->ran_out ? "the file ends early" : "bad pixels");
}

lp_status lp_decode_bmp(lp_context *ctx, lp_arena *arena, const lp_encoded *file,
                        lp_raster *raster) {
    return decode(ctx, arena, &(feed){.file = file, .step = SIZE_MAX}, raster);
}

lp_status lp_decode_gif(lp_context *ctx, lp_arena *arena, const lp_encoded *file,
                        lp_raster *raster) {
    feed f = {.file = file, .step = 1};
    LP_TRY(decode(ctx, arena, &f, raster));
    /* A comma starts a frame, and a semicolon ends the file. */
    raster->more_pages = f.at < file->size && file->bytes[f.at] != ';' &&
                         memchr(file->bytes + f.at, ',', file->size - f.at);
    return LP_OK;
}
