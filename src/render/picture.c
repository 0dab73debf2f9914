#include "render/picture.h"

#include "image/image.h"

#include <math.h>
#include <string.h>

enum { BAR_HEIGHT = 32, BARS_WIDTH = 64, RANGE_SAMPLE = 2000 };

lp_status lp_canvas_new(lp_context *ctx, lp_arena *arena, size_t height, size_t width,
                        lp_canvas *canvas) {
    *canvas = (lp_canvas){height, width};
    LP_NEW_GRID(ctx, arena, canvas->pixels, height, 3 * width);
    memset(canvas->pixels, UINT8_MAX, 3 * height * width);
    return LP_OK;
}

lp_status lp_canvas_encode(lp_context *ctx, lp_arena *arena, const lp_canvas *canvas,
                           lp_buffer *png) {
    const lp_image image = {.shape = {canvas->height, canvas->width, 3}, .pixels = canvas->pixels};
    return lp_image_encode(ctx, arena, &image, png);
}

lp_status lp_painter_new(lp_context *ctx, lp_arena *arena, const lp_data *data,
                         lp_painter *painter) {
    const bool images = lp_data_is_images(data);
    const size_t columns = data->values.columns, ranges = images ? 1 : columns;
    *painter = (lp_painter){data, images ? data->shape.height : BAR_HEIGHT,
                            images ? data->shape.width : BARS_WIDTH};
    LP_NEW(ctx, arena, painter->low, ranges);
    LP_NEW(ctx, arena, painter->high, ranges);
    lp_rows rows = lp_all_rows(&data->values), sample;
    LP_TRY(lp_rows_sample(ctx, arena, &rows, RANGE_SAMPLE, &sample));
    for (size_t j = 0; j < ranges; j++) {
        painter->low[j] = INFINITY;
        painter->high[j] = -INFINITY;
    }
    for (size_t i = 0; i < sample.count; i++)
        for (size_t j = 0; j < columns; j++) {
            const float value = lp_value(&data->values, lp_rows_at(&sample, i), j);
            float *low = &painter->low[images ? 0 : j], *high = &painter->high[images ? 0 : j];
            *low = value < *low ? value : *low;
            *high = value > *high ? value : *high;
        }
    return LP_OK;
}

/* Where a value lies in its range, from 0 to 1. */
static float level(const lp_painter *painter, size_t row, size_t column, size_t range) {
    const float low = painter->low[range], span = painter->high[range] - low;
    const float value = lp_value(&painter->data->values, row, column);
    return span > 0 ? fminf(fmaxf((value - low) / span, 0), 1) : 0;
}

static void colour(const lp_painter *painter, size_t row, size_t y, size_t x, uint8_t *pixel) {
    const lp_data *data = painter->data;
    if (lp_data_is_images(data)) {
        const size_t channels = data->shape.channels, first = (y * painter->width + x) * channels;
        for (size_t c = 0; c < 3; c++)
            pixel[c] =
                (uint8_t)lroundf(255 * level(painter, row, first + (channels < 3 ? 0 : c), 0));
        return;
    }
    static const uint8_t bar[] = {0, 114, 178}, ground[] = {238, 241, 245};
    const size_t columns = data->values.columns, column = x * columns / BARS_WIDTH;
    const bool gap = 3 * columns <= BARS_WIDTH && (x + 1) * columns / BARS_WIDTH != column;
    const float height = 1 + (BAR_HEIGHT - 1) * level(painter, row, column, column);
    memcpy(pixel, !gap && (float)(BAR_HEIGHT - y) <= height ? bar : ground, 3);
}

void lp_paint_row(const lp_painter *painter, size_t row, size_t zoom, lp_canvas *canvas, size_t top,
                  size_t left) {
    for (size_t y = 0; y < painter->height; y++)
        for (size_t x = 0; x < painter->width; x++) {
            uint8_t pixel[3];
            colour(painter, row, y, x, pixel);
            for (size_t at = 0; at < zoom * zoom; at++)
                memcpy(lp_canvas_pixel(canvas, top + y * zoom + at / zoom,
                                       left + x * zoom + at % zoom),
                       pixel, sizeof pixel);
        }
}
