#include "image/decoders/decoders.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jerror.h>
#include <jpeglib.h>

typedef struct decoder {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    jmp_buf escape;
} decoder;

static void leave(j_common_ptr jpeg) {
    longjmp(((decoder *)jpeg)->escape, 1);
}

/* libjpeg only warns of missing or corrupt pixels, and paints them grey. */
static void leave_on_damage(j_common_ptr jpeg, int level) {
    const int code = jpeg->err->msg_code;
    if (level < 0 && (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER ||
                      code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC))
        leave(jpeg);
}

static unsigned find_orientation(const struct jpeg_decompress_struct *jpeg) {
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next)
        if (marker->data_length >= 4 && memcmp(marker->data, "Exif", 4) == 0)
            return lp_exif_orientation(marker->data, marker->data_length);
    return 0;
}

static lp_status keep_profile(lp_context *ctx, lp_arena *arena, struct jpeg_decompress_struct *jpeg,
                              lp_raster *raster) {
    JOCTET *profile;
    unsigned size;
    if (!jpeg_read_icc_profile(jpeg, &profile, &size))
        return LP_OK;
    const lp_status status = lp_raster_set_profile(ctx, arena, profile, size, raster);
    free(profile);
    return status;
}

/* libjpeg leaves this function by longjmp, so it holds nothing that needs releasing. */
static lp_status decompress(lp_context *ctx, lp_arena *arena, const lp_encoded *file,
                            struct jpeg_decompress_struct *jpeg, lp_raster *raster) {
    enum { EXIF = JPEG_APP0 + 1, ICC = JPEG_APP0 + 2 };
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, file->bytes, file->size);
    jpeg_save_markers(jpeg, EXIF, UINT16_MAX);
    jpeg_save_markers(jpeg, ICC, UINT16_MAX);
    jpeg_read_header(jpeg, TRUE);
    LP_TRY(lp_raster_set_size(ctx, file, jpeg->image_height, jpeg->image_width, raster));
    raster->orientation = find_orientation(jpeg);
    if (file->header_only)
        return LP_OK;
    if (jpeg->out_color_space == JCS_UNKNOWN)
        return LP_DAMAGED(ctx, file, "unknown colours");
    LP_TRY(keep_profile(ctx, arena, jpeg, raster));
    while (file->least && jpeg->scale_denom < 8 &&
           lp_min(raster->height, raster->width) / jpeg->scale_denom / 2 >= file->least)
        jpeg->scale_denom *= 2;
    jpeg_start_decompress(jpeg);
    raster->height = jpeg->output_height;
    raster->width = jpeg->output_width;
    /* Adobe's CMYK files, the only ones in use, store the inks inverted, as a raster does. */
    raster->colours = (size_t)jpeg->output_components;
    LP_TRY(lp_raster_allocate(ctx, arena, raster));
    /* libjpeg-turbo writes an aligned scanline past the cache and waits for that, which can take
     * longer than decoding it. */
    const size_t size = raster->width * raster->colours;
    uint8_t *scanline;
    LP_NEW(ctx, arena, scanline, size + 1);
    scanline++;
    for (size_t y = 0; y < raster->height; y++) {
        jpeg_read_scanlines(jpeg, &scanline, 1);
        memcpy((uint8_t *)raster->samples + y * size, scanline, size);
    }
    return LP_OK;
}

static lp_status catch_errors(lp_context *ctx, lp_arena *arena, const lp_encoded *file, decoder *d,
                              lp_raster *raster) {
    if (!setjmp(d->escape))
        return decompress(ctx, arena, file, &d->jpeg, raster);
    char cause[JMSG_LENGTH_MAX];
    d->errors.format_message((j_common_ptr)&d->jpeg, cause);
    return LP_DAMAGED(ctx, file, cause);
}

lp_status lp_decode_jpeg(lp_context *ctx, lp_arena *arena, const lp_encoded *file,
                         lp_raster *raster) {
    decoder d = {0};
    d.jpeg.err = jpeg_std_error(&d.errors);
    d.errors.error_exit = leave;
    d.errors.emit_message = leave_on_damage;
    const lp_status status = catch_errors(ctx, arena, file, &d, raster);
    jpeg_destroy_decompress(&d.jpeg);
    return status;
}
