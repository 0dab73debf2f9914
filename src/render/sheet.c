#include "render/sheet.h"

#include "render/picture.h"

#include <string.h>

enum {
    ACROSS = 10,
    MOST_ROWS = 2000,
    SIDE = 112,
    PHOTO_SIDE = 160,
    MARGIN = 10,
    DOT = 2,
    GLYPH_WIDTH = 5,
    GLYPH_HEIGHT = 7
};

/* The ten digits: a byte a line, a bit a dot. */
static const uint8_t glyphs[10][GLYPH_HEIGHT] = {
    {14, 17, 17, 17, 17, 17, 14}, {4, 12, 4, 4, 4, 4, 14},  {14, 17, 1, 2, 4, 8, 31},
    {30, 1, 1, 14, 1, 1, 30},     {2, 6, 10, 18, 31, 2, 2}, {31, 16, 30, 1, 1, 17, 14},
    {6, 8, 16, 30, 17, 17, 14},   {31, 1, 2, 4, 8, 8, 8},   {14, 17, 17, 14, 17, 17, 14},
    {14, 17, 17, 15, 1, 2, 12}};

static void draw_number(lp_canvas *canvas, int32_t number, size_t top, size_t left) {
    char digits[16];
    snprintf(digits, sizeof digits, "%d", number);
    for (const char *digit = digits; *digit; digit++, left += (GLYPH_WIDTH + 1) * DOT)
        for (size_t y = 0; y < GLYPH_HEIGHT * DOT; y++)
            for (size_t x = 0; x < GLYPH_WIDTH * DOT; x++)
                if (glyphs[*digit - '0'][y / DOT] >> (GLYPH_WIDTH - 1 - x / DOT) & 1)
                    memset(lp_canvas_pixel(canvas, top + y, left + x), 0, 3);
}

/* From its own file, on the bottom of a square. One that is smaller is enlarged by a whole factor.
 */
static lp_status draw_photo(lp_context *ctx, const lp_data *data, size_t row, lp_canvas *canvas,
                            size_t top, size_t left) {
    LP_SCRATCH(scratch);
    lp_image image;
    LP_TRY(lp_album_fit(ctx, &scratch, &data->album, row, PHOTO_SIDE, &image));
    const size_t zoom = PHOTO_SIDE / lp_max(image.shape.height, image.shape.width);
    top += PHOTO_SIDE - zoom * image.shape.height;
    for (size_t y = 0; y < zoom * image.shape.height; y++)
        for (size_t x = 0; x < zoom * image.shape.width; x++)
            for (size_t c = 0; c < 3; c++)
                lp_canvas_pixel(canvas, top + y, left + x)[c] =
                    lp_pixel(&image, y / zoom, x / zoom)[c % image.shape.channels];
    return LP_OK;
}

lp_status lp_sheet_draw(lp_context *ctx, lp_arena *arena, const lp_data *data, const int32_t *rows,
                        size_t count, lp_buffer *png) {
    if (count > MOST_ROWS)
        lp_note(ctx, "the contact sheet shows the first %d of %zu rows", MOST_ROWS, count);
    count = lp_min(count, MOST_ROWS);
    LP_SCRATCH(scratch);
    lp_painter painter;
    LP_TRY(lp_painter_new(ctx, &scratch, data, &painter));
    const size_t zoom = lp_ceil_div(SIDE, lp_max(painter.height, painter.width));
    const bool photos = data->resized > 0;
    const size_t width = (photos ? PHOTO_SIDE : lp_max(painter.width * zoom, SIDE)) + MARGIN;
    const size_t drawn = photos ? PHOTO_SIDE : painter.height * zoom,
                 height = drawn + GLYPH_HEIGHT * DOT + 2 * MARGIN;
    lp_canvas canvas;
    LP_TRY(lp_canvas_new(ctx, &scratch, lp_ceil_div(count, ACROSS) * height + MARGIN,
                         lp_min(count, ACROSS) * width + MARGIN, &canvas));
    for (size_t i = 0; i < count; i++) {
        const size_t top = MARGIN + i / ACROSS * height, left = MARGIN + i % ACROSS * width;
        if (photos)
            LP_TRY(draw_photo(ctx, data, (size_t)rows[i], &canvas, top, left));
        else
            lp_paint_row(&painter, (size_t)rows[i], zoom, &canvas, top, left);
        draw_number(&canvas, rows[i], top + drawn + MARGIN / 2, left);
    }
    return lp_canvas_encode(ctx, arena, &canvas, png);
}
