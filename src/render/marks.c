#include "render/marks.h"

#include "base/memory.h"
#include "render/markup.h"

#include <math.h>

enum {
    NOISE = LP_COLOURS,
    MOST_MARKERS = 30,
    LONGEST_NAME = 28,
    LINE_HEIGHT = 16,
    MOST_LINES_AWAY = 2
};

static const char ink[] = "#222";

/* The sequence of Petroff (2021, arXiv 2107.02270), made to be told apart with each kind of colour
 * blindness. */
const char *lp_colour(size_t number) {
    static const char *const colours[LP_COLOURS] = {"#3f90da", "#ffa90e", "#bd1f01", "#94a4a2",
                                                    "#832db6", "#a96b59", "#e76300", "#b9ac70",
                                                    "#717581", "#92dadd"};
    return colours[number % LP_COLOURS];
}

typedef struct point {
    double x, y;
} point;

static point place(const lp_frame *frame, double x, double y) {
    return (point){lp_scale_pixel(&frame->x, x), lp_scale_pixel(&frame->y, y)};
}

static bool shows(const lp_frame *frame, point at) {
    return at.x >= frame->x.from - 0.5 && at.x <= frame->x.to + 0.5 && at.y >= frame->y.to - 0.5 &&
           at.y <= frame->y.from + 0.5;
}

/* A colour's number, or NOISE. */
static size_t paint_of(const lp_series *series, size_t index) {
    if (!series->classes)
        return series->colour % LP_COLOURS;
    return series->classes[index] < 0 ? NOISE : (size_t)series->classes[index] % LP_COLOURS;
}

/* Lines differ in their markers too, for print in grey. Seven shapes and ten colours make seventy
 * pairs. */
static void draw_marker(FILE *stream, size_t number, point at) {
    static const char *const shapes[] = {"m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
                                         "m-3.5-3.5h7v7h-7z",
                                         "m0-5l4.5 8h-9z",
                                         "m0-5l5 5-5 5-5-5z",
                                         "m0 5l4.5-8h-9z",
                                         "m5 0l-8 4.5v-9z",
                                         "m-5 0l8 4.5v-9z"};
    fprintf(stream, "<path d='M%.1f %.1f%s' fill='%s'/>\n", at.x, at.y,
            shapes[number % LP_COUNT(shapes)], lp_colour(number));
}

/* Adds the points (x, y[i]) to a path, and says whether it has any so far. */
static bool trace(const lp_frame *frame, const lp_series *series, const double *y, bool backwards,
                  bool started) {
    for (size_t step = 0; step < series->count; step++) {
        const size_t i = backwards ? series->count - 1 - step : step;
        const point at = place(frame, series->x[i], y[i]);
        if (!isfinite(at.x + at.y))
            continue;
        fprintf(frame->stream, "%c%.1f %.1f", started ? 'L' : 'M', at.x,
                fmin(fmax(at.y, frame->y.to), frame->y.from));
        started = true;
    }
    return started;
}

static void draw_line(const lp_frame *frame, const lp_series *series) {
    FILE *stream = frame->stream;
    const char *colour = lp_colour(series->colour);
    if (series->low) {
        /* The outline keeps the band of a single point visible. */
        fprintf(stream, "<path fill='%s' stroke='%s' opacity='.22' d='", colour, colour);
        trace(frame, series, series->high, true, trace(frame, series, series->low, false, false));
        fputs("'/>\n", stream);
    }
    fprintf(stream, "<path fill='none' stroke='%s' stroke-width='2' d='", colour);
    trace(frame, series, series->y, false, false);
    fputs("'/>\n", stream);
    for (size_t i = 0; series->count <= MOST_MARKERS && i < series->count; i++)
        if (shows(frame, place(frame, series->x[i], series->y[i])))
            draw_marker(stream, series->colour, place(frame, series->x[i], series->y[i]));
}

/* Each cell of a grid as fine as the dots shows one of its points, so that no class hides another
 * by being drawn later. */
static lp_status draw_points(lp_context *ctx, const lp_frame *frame, const lp_series *series) {
    const double width = frame->x.to - frame->x.from, height = frame->y.from - frame->y.to;
    const double size = fmin(6, fmax(2.5, 0.5 * sqrt(width * height / (double)series->count)));
    const double cell = size * 0.6;
    const size_t across = (size_t)(width / cell) + 2, down = (size_t)(height / cell) + 2;
    LP_SCRATCH(scratch);
    struct cell {
        point at;
        size_t paint, points;
    } * cells;
    LP_NEW_GRID(ctx, &scratch, cells, down, across);
    bool used[NOISE + 1] = {0};
    for (size_t i = 0; i < series->count; i++) {
        const point at = place(frame, series->x[i], series->y[i]);
        if (!shows(frame, at))
            continue;
        struct cell *home = &cells[(size_t)((at.y - frame->y.to) / cell) * across +
                                   (size_t)((at.x - frame->x.from) / cell)];
        /* A reservoir of one, drawn by a hash, since rows are often sorted by class. */
        if ((i * 0x9e3779b97f4a7c15 >> 40) % ++home->points == 0)
            *home = (struct cell){at, paint_of(series, i), home->points};
        used[paint_of(series, i)] = true;
    }
    for (size_t paint = 0; paint <= NOISE; paint++) {
        if (!used[paint])
            continue;
        fprintf(frame->stream, "<path stroke='%s' stroke-width='%.1f' d='",
                paint == NOISE ? ink : lp_colour(paint), paint == NOISE ? 0.8 : size);
        for (size_t c = 0; c < across * down; c++)
            if (cells[c].points && cells[c].paint == paint)
                fprintf(frame->stream, "M%.1f %.1f%s", cells[c].at.x, cells[c].at.y,
                        paint == NOISE ? "m-2-2l4 4m0-4l-4 4" : "h0");
        fputs("'/>\n", frame->stream);
    }
    return LP_OK;
}

static void draw_centre(FILE *stream, point at) {
    fprintf(stream,
            "<path d='M%.1f %.1fm-1.5-6h3v4.5h4.5v3h-4.5v4.5h-3v-4.5h-4.5v-3h4.5z' fill='%s' "
            "stroke='#fff'/>\n",
            at.x, at.y, ink);
}

static void draw_centres(const lp_frame *frame, const lp_series *series) {
    for (size_t i = 0; i < series->count; i++)
        if (shows(frame, place(frame, series->x[i], series->y[i])))
            draw_centre(frame->stream, place(frame, series->x[i], series->y[i]));
}

typedef struct name_box {
    point at;
    double half; /* Of its width. */
} name_box;

/* Finds it the nearest free line, up or down. */
static bool find_room(const lp_frame *frame, const name_box *placed, size_t count, name_box *box) {
    const double middle = box->at.y;
    for (int try = 0; try <= 2 * MOST_LINES_AWAY; try++) {
        const int lines = (try + 1) / 2;
        box->at.y = middle + (try % 2 ? -lines : lines) * (LINE_HEIGHT + 1);
        bool clear = shows(frame, box->at);
        for (size_t j = 0; clear && j < count; j++)
            clear = fabs(placed[j].at.y - box->at.y) >= LINE_HEIGHT ||
                    fabs(placed[j].at.x - box->at.x) >= placed[j].half + box->half;
        if (clear)
            return true;
    }
    return false;
}

/* Names are bold. Where colours repeat, they are smaller, and framed in their class's. */
static lp_status draw_names(lp_context *ctx, const lp_frame *frame, const lp_series *series) {
    const bool many = series->count > LP_COLOURS;
    const int size = many ? 11 : 13;
    LP_SCRATCH(scratch);
    name_box *placed;
    LP_NEW(ctx, &scratch, placed, series->count);
    for (size_t i = 0, count = 0; i < series->count; i++) {
        const char *name = frame->plot->class_names[i];
        name_box box = {.at = place(frame, series->x[i], series->y[i])};
        if (!shows(frame, box.at))
            continue;
        box.half = 4 + 0.049 * size * lp_text_width(name, LONGEST_NAME);
        box.at.x = fmin(fmax(box.at.x, frame->x.from + box.half), frame->x.to - box.half);
        if (!find_room(frame, placed, count, &box))
            continue;
        placed[count++] = box;
        fprintf(frame->stream,
                "<rect x='%.1f' y='%.1f' width='%.1f' height='%d' rx='4' fill='#fff' opacity='.85' "
                "stroke='%s'/>"
                "<text x='%.1f' y='%.1f' text-anchor='middle' font-weight='bold' font-size='%d'>",
                box.at.x - box.half, box.at.y - LINE_HEIGHT / 2.0, 2 * box.half, LINE_HEIGHT,
                many ? lp_colour(i) : "none", box.at.x, box.at.y + 0.35 * size, size);
        lp_escape_cut(frame->stream, name, LONGEST_NAME);
        fputs("</text>\n", frame->stream);
    }
    return LP_OK;
}

static void draw_segments(const lp_frame *frame, const lp_series *series) {
    for (size_t paint = 0; paint <= NOISE; paint++) {
        bool open = false;
        for (size_t i = 0; i + 1 < series->count; i += 2) {
            const point a = place(frame, series->x[i], series->y[i]);
            const point b = place(frame, series->x[i + 1], series->y[i + 1]);
            if (paint_of(series, i / 2) != paint || !shows(frame, a) || !shows(frame, b))
                continue;
            if (!open)
                fprintf(frame->stream, "<path stroke='%s' stroke-width='1.4' d='",
                        paint == NOISE ? ink : lp_colour(paint));
            open = true;
            fprintf(frame->stream, "M%.1f %.1fL%.1f %.1f", a.x, a.y, b.x, b.y);
        }
        if (open)
            fputs("'/>\n", frame->stream);
    }
}

/* The plot's series of bars share the room beside each name. */
static void draw_bars(const lp_frame *frame, const lp_series *series) {
    const lp_plot *plot = frame->plot;
    double sets = 0, before = 0;
    for (size_t s = 0; s < plot->series_count; s++) {
        sets += plot->series[s].mark == LP_MARK_BARS;
        before += plot->series[s].mark == LP_MARK_BARS && &plot->series[s] < series;
    }
    const double room = 0.8 * (frame->y.from - frame->y.to) / (double)plot->y.name_count;
    const double thickness = room / sets;
    for (size_t i = 0; i < series->count; i++) {
        const point end = place(frame, series->x[i], (double)i);
        if (!shows(frame, end))
            continue;
        const double top = end.y - room / 2 + before * thickness;
        fprintf(frame->stream, "<path d='M%.1f %.1fH%.1fv%.1fH%.1fz' fill='%s'/>\n", frame->x.from,
                top, end.x, thickness - 1, frame->x.from, lp_colour(paint_of(series, i)));
        const double low = series->low ? lp_scale_pixel(&frame->x, series->low[i]) : NAN;
        const double high = series->low ? lp_scale_pixel(&frame->x, series->high[i]) : NAN;
        if (isfinite(low + high))
            fprintf(frame->stream,
                    "<path d='M%.1f %.1fv8v-4H%.1fv-4v8' fill='none' stroke='%s'/>\n", low,
                    top + thickness / 2 - 4.5, high, ink);
        fprintf(frame->stream, "<text x='%.1f' y='%.1f' font-size='11'>",
                fmax(end.x, fmax(low, high)) + 4, top + thickness / 2 + 3.5);
        fprintf(frame->stream, plot->x.percent ? "%.2f%%</text>\n" : "%.6g</text>\n",
                series->x[i] * (plot->x.percent ? 100 : 1));
    }
}

static void draw_level(FILE *stream, const lp_series *series, double from, double to, double y) {
    static const char *const dashes[] = {"6 4", "1 4", "9 4 1 4"};
    if (isfinite(y))
        fprintf(stream, "<path d='M%.1f %.1fH%.1f' stroke='%s' stroke-dasharray='%s'/>\n", from, y,
                to, ink, dashes[series->colour % LP_COUNT(dashes)]);
}

lp_status lp_marks_draw(lp_context *ctx, const lp_frame *frame, const lp_series *series) {
    switch (series->mark) {
    case LP_MARK_POINTS:
        return draw_points(ctx, frame, series);
    case LP_MARK_LINE:
        draw_line(frame, series);
        break;
    case LP_MARK_CENTRES:
        draw_centres(frame, series);
        break;
    case LP_MARK_NAMES:
        return draw_names(ctx, frame, series);
    case LP_MARK_SEGMENTS:
        draw_segments(frame, series);
        break;
    case LP_MARK_BARS:
        draw_bars(frame, series);
        break;
    case LP_MARK_LEVEL:
        draw_level(frame->stream, series, frame->x.from, frame->x.to,
                   lp_scale_pixel(&frame->y, series->y[0]));
        break;
    }
    return LP_OK;
}

void lp_marks_sample(FILE *stream, const lp_series *series, double x, double y) {
    const char *colour = lp_colour(series->colour);
    if (series->mark == LP_MARK_CENTRES) {
        draw_centre(stream, (point){x, y});
    } else if (series->mark == LP_MARK_LEVEL) {
        draw_level(stream, series, x - 8, x + 8, y);
    } else if (series->mark == LP_MARK_LINE) {
        fprintf(stream, "<path d='M%.1f %.1fh16' stroke='%s' stroke-width='2'/>\n", x - 8, y,
                colour);
        draw_marker(stream, series->colour, (point){x, y});
    } else {
        fprintf(stream, "<path d='M%.1f %.1fh0' stroke='%s' stroke-width='11'/>\n", x, y, colour);
    }
}
