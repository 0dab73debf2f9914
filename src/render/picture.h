/* Rows as pictures. */
#pragma once

#include "dataset/data.h"

typedef struct lp_canvas {
    size_t height, width;
    uint8_t *pixels; /* Red, green and blue. */
} lp_canvas;

static inline uint8_t *lp_canvas_pixel(const lp_canvas *canvas, size_t y, size_t x) {
    return canvas->pixels + 3 * (y * canvas->width + x);
}

/* A white one. */
lp_status lp_canvas_new(lp_context *ctx, lp_arena *arena, size_t height, size_t width,
                        lp_canvas *canvas);
/* The canvas as the bytes of a PNG file. */
lp_status lp_canvas_encode(lp_context *ctx, lp_arena *arena, const lp_canvas *canvas,
                           lp_buffer *png);

/* Draws the rows of one data set alike: an image as itself, a table's row as a bar a column. */
typedef struct lp_painter {
    const lp_data *data;
    size_t height, width; /* Of a row's picture. */
    float *low, *high;    /* What each column spans. */
} lp_painter;

lp_status lp_painter_new(lp_context *ctx, lp_arena *arena, const lp_data *data,
                         lp_painter *painter);
/* Draws a row enlarged `zoom` times, with its top left corner at (`top`, `left`). */
void lp_paint_row(const lp_painter *painter, size_t row, size_t zoom, lp_canvas *canvas, size_t top,
                  size_t left);
