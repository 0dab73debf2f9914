#include "render/sheet.h"

#include "render/picture.h"

#include <string.h>

enum {
    ACROSS = 10,
    MOST_ROWS = 2000,
    SIDE = 112,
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

lp_status lp_sheet_draw(lp_context *ctx, lp_arena *arena, const lp_data *data, const int32_t *rows,
                        size_t count, lp_buffer *png) {
    if (count > MOST_ROWS)
        lp_note(ctx, "the contact sheet shows the first %d of %zu rows", MOST_ROWS, count);
    count = lp_min(count, MOST_ROWS);
    LP_SCRATCH(scratch);
    lp_painter painter;
    LP_TRY(lp_painter_new(ctx, &scratch, data, &painter));
    const size_t zoom = lp_ceil_div(SIDE, lp_max(painter.height, painter.width));
    const size_t width = lp_max(painter.width * zoom, SIDE) + MARGIN;
    const size_t height = painter.height * zoom + GLYPH_HEIGHT * DOT + 2 * MARGIN;
    lp_canvas canvas;
    LP_TRY(lp_canvas_new(ctx, &scratch, lp_ceil_div(count, ACROSS) * height + MARGIN,
                         lp_min(count, ACROSS) * width + MARGIN, &canvas));
    for (size_t i = 0; i < count; i++) {
        const size_t top = MARGIN + i / ACROSS * height, left = MARGIN + i % ACROSS * width;
        lp_paint_row(&painter, (size_t)rows[i], zoom, &canvas, top, left);
        draw_number(&canvas, rows[i], top + painter.height * zoom + MARGIN / 2, left);
    }
    return lp_canvas_encode(ctx, arena, &canvas, png);
}
