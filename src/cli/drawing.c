/* Rows in the terminal. Only the 256 colours are used that every terminal has. */
#include "cli/labelling.h"

#include "dataset/fields.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistr.h>
#include <uniwidth.h>

enum {
    LARGEST_SIDE = 56,
    SMALLEST_SIDE = 8,
    GAP = 2,
    NAME_WIDTH = 18,
    VALUE_WIDTH = 11,
    MOST_FIELDS = 200,
    CLEAR = 0
};

static void print_bytes(FILE *stream, const char *text, size_t size) {
    const unsigned char *at = (const unsigned char *)text;
    for (const unsigned char *end = at + size; at < end; at++) {
        const bool wide_control = at[0] == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0;
        at += wide_control;
        fputc(wide_control || *at < ' ' || *at == 0x7f ? ' ' : *at, stream);
    }
}

void cli_print_text(FILE *stream, const char *text) {
    print_bytes(stream, text, strlen(text));
}

/* The bytes of the text that fit `*width` columns, which becomes the columns that they take. */
static size_t measure(const char *text, size_t *width) {
    const size_t size = strlen(text), most = *width;
    size_t at = 0;
    for (*width = 0; at < size;) {
        ucs4_t character;
        const int length = u8_mbtouc(&character, (const uint8_t *)text + at, size - at);
        const size_t own = character < 0xa0 ? 1 : (size_t)abs(uc_width(character, "UTF-8"));
        if (*width + own > most)
            break;
        *width += own;
        at += (size_t)length;
    }
    return at;
}

size_t cli_text_width(const char *text) {
    size_t width = SIZE_MAX;
    measure(text, &width);
    return width;
}

void cli_print_cell(FILE *stream, const char *text, size_t width) {
    const bool cut = cli_text_width(text) > width;
    size_t used = width - cut;
    print_bytes(stream, text, measure(text, &used));
    fprintf(stream, "%s%*s", cut ? "…" : "", (int)(width - cut - used), "");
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
    lp_field fields[MOST_FIELDS];
    lp_number_text spare;
    const size_t all = lp_list_fields(data, fields, MOST_FIELDS);
    const size_t lines = lp_min(all > room.lines ? room.lines - 1 : all, MOST_FIELDS);
    /* The row in question takes the room that it needs, and the others share the rest. */
    const size_t space = lp_max(room.columns, NAME_WIDTH + VALUE_WIDTH + GAP) - NAME_WIDTH - GAP;
    size_t width = VALUE_WIDTH;
    for (size_t j = 0; j < lines; j++)
        width =
            lp_max(width, cli_text_width(lp_field_cell(data, fields[j], (size_t)rows[0], &spare)));
    width = lp_min(width, space);
    const size_t other = lp_min(width, 2 * VALUE_WIDTH);
    const size_t shown = lp_min(count, 1 + (space - width) / (other + GAP + 1));
    for (size_t j = 0; j < lines; j++) {
        cli_print_cell(stream, lp_field_name(data, fields[j], &spare), NAME_WIDTH);
        for (size_t i = 0; i < shown; i++) {
            fputs(i == 1 ? " | " : " ", stream);
            cli_print_cell(stream,
                           lp_field_cell(data, fields[j], (size_t)rows[i * count / shown], &spare),
                           i ? other : width);
        }
        fputc('\n', stream);
    }
    if (lines < all)
        fprintf(stream, "and %zu more columns\n", all - lines);
}

lp_status cli_draw_rows(lp_context *ctx, FILE *stream, const lp_painter *painter,
                        const int32_t *rows, size_t count, cli_room room) {
    if (lp_data_is_images(painter->data))
        return draw_images(ctx, stream, painter, rows, count, room);
    draw_fields(stream, painter->data, rows, count, room);
    return LP_OK;
}
