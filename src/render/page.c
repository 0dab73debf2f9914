#include "render/page.h"

#include "dataset/digest.h"
#include "dataset/fields.h"
#include "render/markup.h"

#include <inttypes.h>
#include <libgen.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

extern const char lp_page_css[];

enum { ROW_WIDTH = 64, MOST_FIELDS = 12, NARROW_WIDTH = 400 };

static void write_element(FILE *stream, const char *tag, const char *text) {
    fprintf(stream, "<%s>", tag);
    lp_escape(stream, text);
    fprintf(stream, "</%s>\n", tag);
}

__attribute__((format(printf, 3, 0))) static void
format_element(FILE *stream, const char *tag, const char *format, va_list arguments) {
    char text[2048];
    vsnprintf(text, sizeof text, format, arguments);
    write_element(stream, tag, text);
}

void lp_page_begin(FILE *stream, const char *title, const char *subtitle) {
    fputs("<!doctype html>\n<html lang='en'>\n<meta charset='utf-8'>\n"
          "<meta name='viewport' content='width=device-width, initial-scale=1'>\n",
          stream);
    write_element(stream, "title", title);
    fprintf(stream, "<style>\n%s</style>\n<header>\n", lp_page_css);
    write_element(stream, "h1", title);
    write_element(stream, "p", subtitle);
    fputs("</header>\n<section>\n", stream);
}

void lp_page_heading(FILE *stream, const char *heading) {
    fputs("</section>\n<section>\n", stream);
    write_element(stream, "h2", heading);
}

void lp_page_text(FILE *stream, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    format_element(stream, "p", format, arguments);
    va_end(arguments);
}

void lp_page_grid_begin(FILE *stream) {
    fputs("<div class='grid'>\n", stream);
}

void lp_page_grid_end(FILE *stream) {
    fputs("</div>\n", stream);
}

void lp_page_figure(FILE *stream, const char *title, const char *format, ...) {
    fputs("<div class='headline'>", stream);
    va_list arguments;
    va_start(arguments, format);
    format_element(stream, "b", format, arguments);
    va_end(arguments);
    write_element(stream, "small", title);
    fputs("</div>\n", stream);
}

lp_status lp_page_plot(lp_context *ctx, FILE *stream, const lp_plot *plot) {
    if (plot->width <= LP_HALF_WIDTH)
        return lp_plot_write(ctx, stream, plot);
    lp_plot narrow = *plot;
    narrow.width = NARROW_WIDTH;
    narrow.height = plot->y.name_count ? plot->height : fmin(plot->height, NARROW_WIDTH);
    fputs("<div class='broad'>", stream);
    LP_TRY(lp_plot_write(ctx, stream, plot));
    fputs("</div><div class='narrow'>", stream);
    LP_TRY(lp_plot_write(ctx, stream, &narrow));
    fputs("</div>\n", stream);
    return LP_OK;
}

static void write_base64(FILE *stream, const uint8_t *bytes, size_t size) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < size; at += 3) {
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (at + i < size ? bytes[at + i] : 0);
        for (size_t i = 0; i < 4; i++)
            fputc(at + i <= size ? digits[group >> (18 - 6 * i) & 63] : '=', stream);
    }
}

static lp_status write_picture(lp_context *ctx, FILE *stream, const lp_painter *painter,
                               size_t row) {
    LP_SCRATCH(scratch);
    lp_canvas canvas;
    lp_buffer png = {0};
    LP_TRY(lp_canvas_new(ctx, &scratch, painter->height, painter->width, &canvas));
    lp_paint_row(painter, row, 1, &canvas, 0, 0);
    LP_TRY(lp_canvas_encode(ctx, &scratch, &canvas, &png));
    fprintf(stream, "<img alt='' width='%d' src='data:image/png;base64,", ROW_WIDTH);
    write_base64(stream, png.data, png.size);
    fputs("'>", stream);
    return LP_OK;
}

static void write_fields(FILE *stream, const lp_data *data, size_t row) {
    lp_field fields[MOST_FIELDS];
    lp_number_text room;
    const size_t count = lp_list_fields(data, fields, MOST_FIELDS);
    fputs("<dl>\n", stream);
    for (size_t j = 0; j < lp_min(count, MOST_FIELDS); j++) {
        write_element(stream, "dt", lp_field_name(data, fields[j], &room));
        write_element(stream, "dd", lp_field_cell(data, fields[j], row, &room));
    }
    if (count > MOST_FIELDS)
        fprintf(stream, "<dt>and %zu more</dt><dd></dd>\n", count - MOST_FIELDS);
    fputs("</dl>", stream);
}

lp_status lp_page_row(lp_context *ctx, FILE *stream, const lp_painter *painter, size_t row,
                      const char *caption, const char *remark, bool flagged) {
    const bool image = lp_data_is_images(painter->data);
    fprintf(stream, "<figure class='row%s%s'>", image ? "" : " fields", flagged ? " flagged" : "");
    if (image)
        LP_TRY(write_picture(ctx, stream, painter, row));
    else
        write_fields(stream, painter->data, row);
    fputs("<figcaption>", stream);
    write_element(stream, "b", caption);
    if (remark)
        write_element(stream, "small", remark);
    fputs("</figcaption></figure>\n", stream);
    return LP_OK;
}

static lp_name_text last_name(const char *path) {
    char copy[PATH_MAX];
    lp_name_text name;
    snprintf(copy, sizeof copy, "%s", path);
    snprintf(name.text, sizeof name.text, "%s", basename(copy));
    return name;
}

lp_name_text lp_page_name(const lp_data *data) {
    const lp_name_text name = last_name(data->source);
    char resolved[PATH_MAX];
    const bool only_dots = !name.text[strspn(name.text, ".")];
    return only_dots && realpath(data->source, resolved) ? last_name(resolved) : name;
}

/* Quoted so that a shell reads it back as it was. */
static void write_quoted(FILE *stream, const char *text) {
    static const char plain[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789%+,-./:=@_";
    const char *quote = *text && !text[strspn(text, plain)] ? "" : "'";
    fputs(quote, stream);
    for (; *text; text++)
        lp_escape(stream, *text == '\'' ? "'\\''" : (char[]){*text, '\0'});
    fputs(quote, stream);
}

static void write_argument(FILE *stream, const char *text) {
    fputc(' ', stream);
    const size_t flag = strspn(text, "-abcdefghijklmnopqrstuvwxyz");
    if (*text == '-' && text[flag] == '=') {
        fwrite(text, 1, flag + 1, stream);
        text += flag + 1;
    }
    write_quoted(stream, *text == '/' ? last_name(text).text : text);
}

void lp_page_end(const lp_context *ctx, FILE *stream, const lp_origin *origin) {
    lp_page_heading(stream, "To reproduce");
    fputs("<pre>labelprop", stream);
    for (char *const *argument = origin->argv + 1; *argument; argument++)
        write_argument(stream, *argument);
    fprintf(stream, "</pre>\n<p>labelprop %s, seed %" PRIu32, lp_version(), origin->seed);
    if (origin->data)
        fprintf(stream, ", data fingerprint <code>%016" PRIx64 "</code>",
                lp_data_digest(ctx, origin->data));
    fputs(".</p>\n</section>\n</html>\n", stream);
}
