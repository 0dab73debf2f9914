#include "image/image.h"

#include <setjmp.h>
#include <stdio.h>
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

/* A number inside Exif's TIFF structure; 0 past its end. */
static size_t tiff_number(const uint8_t *tiff, size_t size, size_t at, size_t bytes) {
    size_t number = 0;
    for (size_t i = 0; at + bytes <= size && i < bytes; i++)
        number = number << 8 | tiff[at + (tiff[0] == 'M' ? i : bytes - 1 - i)];
    return number;
}

/* Exif's code for how the camera was held, from 1 (upright) to 8. */
static size_t find_orientation(const struct jpeg_decompress_struct *jpeg) {
    enum { PREFIX = 6, ENTRY = 12, ORIENTATION_TAG = 0x112 };
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next) {
        if (marker->data_length < PREFIX || memcmp(marker->data, "Exif\0", PREFIX) != 0)
            continue;
        const uint8_t *tiff = marker->data + PREFIX;
        const size_t size = marker->data_length - PREFIX, list = tiff_number(tiff, size, 4, 4);
        for (size_t i = 0; i < tiff_number(tiff, size, list, 2); i++)
            if (tiff_number(tiff, size, list + 2 + i * ENTRY, 2) == ORIENTATION_TAG) {
                const size_t code = tiff_number(tiff, size, list + 2 + i * ENTRY + 8, 2);
                return code >= 1 && code <= 8 ? code : 1;
            }
    }
    return 1;
}

/* Puts stored line `y` where it is seen: codes above 4 make it a column, and some mirror it. */
static void place_line(const uint8_t *line, size_t y, size_t orientation, lp_image *image) {
    const lp_shape shape = image->shape;
    const bool turned = orientation > 4, from_right = (orientation & 3) >= 2,
               from_below = (orientation - 1) & 2;
    for (size_t x = 0; x < (turned ? shape.height : shape.width); x++) {
        const size_t down = turned ? x : y, across = turned ? y : x;
        const size_t at = (from_below ? shape.height - 1 - down : down) * shape.width +
                          (from_right ? shape.width - 1 - across : across);
        for (size_t c = 0; c < shape.channels; c++)
            image->pixels[at * shape.channels + c] = *line++;
    }
}

/* Adobe's files, the only ones in use, store the inks inverted. */
static void inks_to_light(uint8_t *line, size_t width) {
    for (size_t x = 0; x < width; x++)
        for (size_t c = 0; c < 3; c++)
            line[3 * x + c] = (uint8_t)((line[4 * x + c] * line[4 * x + 3] + 127) / 255);
}

/* libjpeg leaves this function by longjmp, so it holds nothing that needs releasing. */
static lp_status decompress(lp_context *ctx, lp_arena *arena, const lp_decoding *file,
                            struct jpeg_decompress_struct *jpeg, lp_image *image) {
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, file->bytes, file->size);
    jpeg_save_markers(jpeg, JPEG_APP0 + 1, UINT16_MAX);
    jpeg_read_header(jpeg, TRUE);
    LP_TRY(lp_image_check_size(ctx, file->name, jpeg->image_height, jpeg->image_width));
    const size_t orientation = find_orientation(jpeg);
    while (file->least != LP_SIZE_ONLY && jpeg->scale_denom < 8 &&
           lp_min(jpeg->image_height, jpeg->image_width) / jpeg->scale_denom / 2 >= file->least)
        jpeg->scale_denom *= 2;
    jpeg_calc_output_dimensions(jpeg);

    const size_t height = jpeg->output_height, width = jpeg->output_width;
    const size_t channels = jpeg->output_components < 3 ? 1 : 3;
    image->shape =
        orientation > 4 ? (lp_shape){width, height, channels} : (lp_shape){height, width, channels};
    if (file->least == LP_SIZE_ONLY)
        return LP_OK;
    jpeg_start_decompress(jpeg);
    uint8_t *line;
    LP_NEW_GRID(ctx, arena, line, width, (size_t)jpeg->output_components);
    LP_NEW_GRID(ctx, arena, image->pixels, height, width * channels);
    for (size_t y = 0; y < height; y++) {
        jpeg_read_scanlines(jpeg, &line, 1);
        if (jpeg->out_color_space == JCS_CMYK)
            inks_to_light(line, width);
        if (orientation == 1)
            memcpy(image->pixels + y * width * channels, line, width * channels);
        else
            place_line(line, y, orientation, image);
    }
    return LP_OK;
}

static lp_status catch_errors(lp_context *ctx, lp_arena *arena, const lp_decoding *file, decoder *d,
                              lp_image *image) {
    if (!setjmp(d->escape))
        return decompress(ctx, arena, file, &d->jpeg, image);
    char cause[JMSG_LENGTH_MAX];
    d->errors.format_message((j_common_ptr)&d->jpeg, cause);
    return LP_FAIL(ctx, LP_BAD_INPUT, "%s: the JPEG is damaged or cut short (%s)", file->name,
                   cause);
}

lp_status lp_decode_jpeg(lp_context *ctx, lp_arena *arena, const lp_decoding *file,
                         lp_image *image) {
    decoder d = {0};
    d.jpeg.err = jpeg_std_error(&d.errors);
    d.errors.error_exit = leave;
    d.errors.emit_message = leave_on_damage;
    const lp_status status = catch_errors(ctx, arena, file, &d, image);
    jpeg_destroy_decompress(&d.jpeg);
    return status;
}
