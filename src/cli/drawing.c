/* Rows in the terminal. Only the 256 colours are used that every terminal has. */
#include "cli/labelling.h"

#include <math.h>

enum {
    LARGEST_SIDE = 56,
    SMALLEST_SIDE = 8,
    GAP = 2,
    NAME_WIDTH = 18,
    VALUE_WIDTH = 11,
    CLEAR = 0
};

void cli_print_text(FILE *stream, const char *text) {
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        const bool wide_control = at[0] == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0;
        at += wide_control;
        fputc(wide_control || *at < ' ' || *at == 0x7f ? ' ' : *at, stream);
    }
}

/* Colours 232 and up are greys; from 16 they are a cube of side 6. */
static uint8_t colour_code(const float rgb[3]) {
    const float low = fminf(fminf(rgb[0], rgb[1]), rgb[2]);
    const float high = fmaxf(fmaxf(rgb[0], rgb[1]), rgb[2]);
    if (high - low < 16)
        return (uint8_t)(232 + lroundf((high + low) / 2 * 23 / 255));
    long code = 0;
    for (int c = 0; c < 3; c++)
        code = 6 * code + (rgb[c] < 48 ? 0 : lroundf(fmaxf(rgb[c] - 55, 40) / 40));
    return (uint8_t)(16 + code);
}

typedef struct box {
    size_t top, left, height, width;
} box;

/* Brings a picture to the size of the box; each dot is the mean of the pixels under it. */
static void stamp(const lp_canvas *picture, box b, const lp_matrix *dots) {
    for (size_t y = 0; y < b.height; y++)
        for (size_t x = 0; x < b.width; x++) {
            const size_t top = y * picture->height / b.height, left = x * picture->width / b.width;
            const size_t height = lp_max((y + 1) * picture->height / b.height - top, 1);
            const size_t width = lp_max((x + 1) * picture->width / b.width - left, 1);
            float rgb[3] = {0};
            for (size_t at = 0; at < height * width; at++) {
                const uint8_t *pixel =
                    lp_canvas_pixel(picture, top + at / width, left + at % width);
                for (size_t c = 0; c < 3; c++)
                    rgb[c] += (float)pixel[c] / (float)(height * width);
            }
            ((uint8_t *)lp_row(dots, b.top + y))[b.left + x] = colour_code(rgb);
        }
}

/* The picture's size with its longer side at most `side`; enlarged only by whole factors. */
static box fit(const lp_painter *painter, size_t side) {
    const size_t longer = lp_max(painter->height, painter->width);
    if (side > longer)
        side -= side % longer;
    return (box){.height = lp_max(painter->height * side / longer, 1),
                 .width = lp_max(painter->width * side / longer, 1)};
}

static void print_dots(FILE *stream, const lp_matrix *dots, size_t width) {
    for (size_t y = 0; y < dots->rows; y += 2) {
        const uint8_t *upper = lp_row(dots, y), *lower = lp_row(dots, y + 1);
        for (size_t x = 0; x < width; x++)
            if (upper[x] == CLEAR)
                fputs("\x1b[m ", stream);
            else if (lower[x] == CLEAR)
                fprintf(stream, "\x1b[0;38;5;%dm▀", upper[x]);
            else
                fprintf(stream, "\x1b[38;5;%d;48;5;%dm▀", upper[x], lower[x]);
        fputs("\x1b[m\n", stream);
    }
}

static lp_status draw_images(lp_context *ctx, FILE *stream, const lp_painter *painter,
                             const int32_t *rows, size_t count, cli_room room) {
    const size_t side = lp_min(lp_min(2 * room.lines, room.columns), LARGEST_SIDE);
    const box large = fit(painter, side);
    box small = fit(painter, lp_max(lp_max(large.height, large.width) / 2 - 1, SMALLEST_SIDE));
    LP_SCRATCH(scratch);
    lp_canvas picture;
    lp_matrix dots;
    LP_TRY(lp_canvas_new(ctx, &scratch, painter->height, painter->width, &picture));
    LP_TRY(
        lp_matrix_new(ctx, &scratch, LP_BYTE, lp_round_up(large.height, 2), room.columns, &dots));
    lp_paint_row(painter, (size_t)rows[0], 1, &picture, 0, 0);
    stamp(&picture, large, &dots);

    const size_t step = lp_round_up(small.height + 1, 2), first_left = large.width + 2 * GAP;
    const size_t down = dots.rows < small.height ? 0 : 1 + (dots.rows - small.height) / step;
    const size_t across = (lp_max(room.columns, first_left) - first_left) / (small.width + 1);
    const size_t shown = lp_min(count - 1, down * across);
    size_t width = large.width;
    for (size_t i = 0; i < shown; i++) {
        small.top = i % down * step;
        small.left = first_left + i / down * (small.width + 1);
        width = small.left + small.width;
        lp_paint_row(painter, (size_t)rows[1 + i * (count - 1) / shown], 1, &picture, 0, 0);
        stamp(&picture, small, &dots);
    }
    print_dots(stream, &dots, width);
    return LP_OK;
}

static void draw_fields(FILE *stream, const lp_data *data, const int32_t *rows, size_t count,
                        cli_room room) {
    const size_t columns = data->values.columns;
    const size_t lines = columns > room.lines ? room.lines - 1 : columns;
    const size_t fitting = (lp_max(room.columns, NAME_WIDTH) - NAME_WIDTH) / (VALUE_WIDTH + GAP);
    const size_t shown = lp_min(count, lp_max(fitting, 1));
    for (size_t j = 0; j < lines; j++) {
        char name[NAME_WIDTH + 1];
        if (data->column_names.count)
            snprintf(name, sizeof name, "%-*s", NAME_WIDTH, data->column_names.at[j]);
        else
            snprintf(name, sizeof name, "column %-*d", NAME_WIDTH - 7, (int)j);
        cli_print_text(stream, name);
        for (size_t i = 0; i < shown; i++)
            fprintf(stream, " %*.7g%s", VALUE_WIDTH,
                    lp_data_value(data, (size_t)rows[i * count / shown], j),
                    i == 0 && shown > 1 ? " |" : "");
        fputc('\n', stream);
    }
    if (lines < columns)
        fprintf(stream, "and %zu more columns\n", columns - lines);
}

lp_status cli_draw_rows(lp_context *ctx, FILE *stream, const lp_painter *painter,
                        const int32_t *rows, size_t count, cli_room room) {
    if (lp_data_is_images(painter->data))
        return draw_images(ctx, stream, painter, rows, count, room);
    draw_fields(stream, painter->data, rows, count, room);
    return LP_OK;
}
