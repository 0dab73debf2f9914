#include "render/plot.h"

#include "render/marks.h"
#include "render/markup.h"

#include <math.h>

/* In pixels. */
enum {
    LINE = 18,
    EDGE = 12,
    SAMPLE = 22,
    BAR_VALUE = 44,
    X_GAP = 56,
    Y_GAP = 28,
    WIDEST_TICK = 300,
    WIDEST_PAIRED = 500
};

static void write_text(FILE *stream, double x, double y, const char *attributes, const char *text,
                       double room) {
    fprintf(stream, "<text x='%.1f' y='%.1f' %s>", x, y, attributes);
    size_t most = lp_characters(text);
    while (most > 1 && lp_text_width(text, most) > room + 0.5)
        most--;
    lp_escape_cut(stream, text, most);
    fputs("</text>\n", stream);
}

/* Lays the legend out in lines below `top`, draws it if there is a stream, and gives its height. */
static double flow_legend(FILE *stream, const lp_plot *plot, double left, double right,
                          double top) {
    const size_t classes = plot->class_count <= LP_COLOURS ? plot->class_count : 0;
    double x = INFINITY, height = 0;
    for (size_t i = 0; i < classes + plot->series_count; i++) {
        const lp_series entry =
            i < classes
                ? (lp_series){.mark = LP_MARK_POINTS, .name = plot->class_names[i], .colour = i}
                : plot->series[i - classes];
        if (!entry.name)
            continue;
        const double width = fmin(SAMPLE + lp_text_width(entry.name, SIZE_MAX), right - left);
        if (x + width > right) {
            x = left;
            height += LINE;
        }
        if (stream) {
            lp_marks_sample(stream, &entry, x + 8, top + height - EDGE);
            write_text(stream, x + SAMPLE, top + height - EDGE + 4, "", entry.name, width - SAMPLE);
        }
        x += width + EDGE;
    }
    return height;
}

static bool has_bars(const lp_plot *plot) {
    return plot->series_count && plot->series[0].mark == LP_MARK_BARS;
}

static void fit_ranges(lp_frame *frame) {
    const lp_plot *plot = frame->plot;
    for (size_t s = 0; s < plot->series_count; s++) {
        const lp_series *series = &plot->series[s];
        lp_scale_cover(&frame->x, series->x, series->count);
        lp_scale_cover(&frame->y, series->y, series->count);
        lp_scale *ranged = series->mark == LP_MARK_BARS ? &frame->x : &frame->y;
        lp_scale_cover(ranged, series->low, series->count);
        lp_scale_cover(ranged, series->high, series->count);
    }
    lp_scale_finish(&frame->x);
    lp_scale_finish(&frame->y);
    frame->y.reversed = plot->y.name_count; /* Names read downwards, as in a table. */
    if (has_bars(plot) && plot->x.low == plot->x.high)
        frame->x.low = 0;
}

static double units_per_pixel(const lp_scale *scale) {
    return (scale->high - scale->low) / fabs(scale->to - scale->from);
}

static void widen(lp_scale *scale, double units) {
    const double extra = (units - units_per_pixel(scale)) * fabs(scale->to - scale->from) / 2;
    scale->low -= extra;
    scale->high += extra;
}

static double tick_room(double width) {
    return fmin(WIDEST_TICK, 0.55 * width);
}

static double widest(const lp_ticks *ticks, double room) {
    double width = 0;
    for (size_t i = 0; i < ticks->count; i++)
        width = fmax(width, fmin(lp_text_width(ticks->texts[i], SIZE_MAX), room));
    return width;
}

static void lay_out(lp_frame *frame, double width, double height, lp_ticks *x, lp_ticks *y) {
    const lp_plot *plot = frame->plot;
    const double y_gap = plot->y.name_count ? LINE - 4 : Y_GAP;
    frame->y.to = EDGE + (plot->title ? LINE : 0);
    frame->y.from = height - EDGE - (plot->x.title ? LINE : 0) - (plot->x.bare ? 0 : LINE);
    lp_scale_ticks(&frame->y, y_gap, y);
    frame->x.from = EDGE + (plot->y.title ? LINE : 0) + widest(y, tick_room(width));
    frame->x.to = width - (has_bars(plot) ? BAR_VALUE : 0) - (plot->x.bare ? EDGE : 2 * EDGE);
    if (plot->same_scale) {
        frame->x.from += plot->y.bare ? 0 : EDGE; /* A tick may gain a digit. */
        const double units = fmax(units_per_pixel(&frame->x), units_per_pixel(&frame->y));
        widen(&frame->x, units);
        widen(&frame->y, units);
        lp_scale_ticks(&frame->y, y_gap, y);
    }
    lp_scale_ticks(&frame->x, plot->x.name_count ? EDGE : X_GAP, x);
    if (plot->x.name_count || widest(x, width) + EDGE > X_GAP)
        lp_scale_ticks(&frame->x, widest(x, width) + EDGE, x);
}

static void draw_axes(const lp_frame *frame, const lp_ticks *x, const lp_ticks *y, double width,
                      double height) {
    FILE *stream = frame->stream;
    const lp_plot *plot = frame->plot;
    const double left = frame->x.from, right = frame->x.to, top = frame->y.to,
                 bottom = frame->y.from;
    for (size_t i = 0; i < x->count; i++) {
        const double at = lp_scale_pixel(&frame->x, x->values[i]);
        if (!plot->x.name_count)
            fprintf(stream, "<path d='M%.1f %.1fV%.1f' stroke='#e6e8eb'/>\n", at, top, bottom);
        write_text(stream, at, bottom + LINE - 2, "text-anchor='middle'", x->texts[i], WIDEST_TICK);
    }
    for (size_t i = 0; i < y->count; i++) {
        const double at = lp_scale_pixel(&frame->y, y->values[i]);
        if (!plot->y.name_count)
            fprintf(stream, "<path d='M%.1f %.1fH%.1f' stroke='#e6e8eb'/>\n", left, at, right);
        write_text(stream, left - 6, at + 4, "text-anchor='end'", y->texts[i], tick_room(width));
    }
    fprintf(stream, "<path d='M%.1f %.1fV%.1fH%.1f' fill='none' stroke='%s'/>\n", left, top, bottom,
            right, plot->x.bare && plot->y.bare ? "none" : "#777");
    if (plot->x.title)
        write_text(stream, (left + right) / 2, height - EDGE, "text-anchor='middle'", plot->x.title,
                   right - left);
    if (plot->y.title)
        write_text(stream, -(top + bottom) / 2, EDGE + 2,
                   "text-anchor='middle' transform='rotate(-90)'", plot->y.title, height);
}

static lp_status draw_panel(lp_context *ctx, FILE *stream, const lp_plot *plot, double width,
                            double height) {
    lp_frame frame = {
        .stream = stream, .plot = plot, .x = lp_scale_new(&plot->x), .y = lp_scale_new(&plot->y)};
    lp_ticks x, y;
    fit_ranges(&frame);
    lay_out(&frame, width, height, &x, &y);
    if (plot->title)
        write_text(stream, width / 2, LINE, "text-anchor='middle' font-weight='bold'", plot->title,
                   width);
    draw_axes(&frame, &x, &y, width, height);
    for (size_t s = 0; s < plot->series_count; s++)
        LP_TRY(lp_marks_draw(ctx, &frame, &plot->series[s]));
    return LP_OK;
}

lp_status lp_plot_write_panels(lp_context *ctx, FILE *stream, const lp_plot *panels, size_t count) {
    const double width = panels->width ? panels->width : 720;
    const double height = panels->height ? panels->height : 400;
    const size_t across = width <= WIDEST_PAIRED ? lp_min(count, 2) : 1;
    const double right = width * (double)across,
                 bottom = height * (double)lp_ceil_div(count, across);
    const double total = bottom + flow_legend(NULL, panels, EDGE + LINE, right, bottom);
    fprintf(stream,
            "<svg xmlns='http://www.w3.org/2000/svg' role='img' width='%.0f' height='%.0f' "
            "viewBox='0 0 %.0f %.0f' font-family='Helvetica, Arial, sans-serif' font-size='12' "
            "fill='#222' stroke-linecap='round' stroke-linejoin='round'>\n"
            "<rect width='100%%' height='100%%' fill='#fff'/>\n",
            right, total, right, total);
    for (size_t i = 0; i < count; i++) {
        const size_t line = i / across;
        fprintf(stream, "<g transform='translate(%.0f %.0f)'>\n", width * (double)(i % across),
                height * (double)line);
        LP_TRY(draw_panel(ctx, stream, &panels[i], width, height));
        fputs("</g>\n", stream);
    }
    flow_legend(stream, panels, EDGE + LINE, right, bottom);
    fputs("</svg>\n", stream);
    return LP_OK;
}

lp_status lp_plot_write(lp_context *ctx, FILE *stream, const lp_plot *plot) {
    return lp_plot_write_panels(ctx, stream, plot, 1);
}
