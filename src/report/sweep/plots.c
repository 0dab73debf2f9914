#include "report/sweep/plots.h"

#include "render/page.h"
#include "report/sweep/tables.h"

/* The bands of more methods would hide each other's lines. */
enum { MOST_BANDS = 4, LEVELS = 3 };

typedef struct sketch {
    lp_arena *arena;
    const lp_sweep *sweep;
    const lp_costs *costs;
    bool errors;
} sketch;

static double shown(const sketch *s, double score) {
    return s->errors ? 1 - score : score;
}

/* A bar for each method, whose lengths and whiskers the caller fills. */
static lp_status make_bars(lp_context *ctx, lp_arena *arena, const lp_sweep *sweep, size_t extra,
                           double **values, lp_plot *plot) {
    const size_t count = sweep->method_count + extra;
    const char **names;
    lp_series *bars;
    LP_NEW(ctx, arena, names, count + 1);
    LP_NEW(ctx, arena, bars, 1);
    LP_NEW_GRID(ctx, arena, *values, 3, count);
    for (size_t m = 0; m < sweep->method_count; m++)
        names[m] = sweep->methods[m].name;
    names[sweep->method_count] = "always the largest class";
    for (size_t i = 0; i < 3 * count; i++)
        (*values)[i] = NAN;
    *bars = (lp_series){.mark = LP_MARK_BARS,
                        .count = count,
                        .x = *values,
                        .low = *values + count,
                        .high = *values + 2 * count};
    plot->y = (lp_axis){.names = names, .name_count = count};
    plot->series = bars;
    plot->series_count = 1;
    plot->height = 80 + 24 * (double)count;
    return LP_OK;
}

static lp_status draw_bars(lp_context *ctx, const sketch *s, const char *title, lp_plot *plot) {
    const size_t methods = s->sweep->method_count, count = methods + 1;
    double *values;
    LP_TRY(make_bars(ctx, s->arena, s->sweep, 1, &values, plot));
    for (size_t m = 0; m < methods; m++) {
        const lp_estimate score = s->costs->curves[m].points[0].score;
        values[m] = shown(s, score.mean);
        values[count + m] = shown(s, score.low);
        values[2 * count + m] = shown(s, score.high);
    }
    values[methods] = shown(s, s->costs->largest);
    plot->x = (lp_axis){.title = title, .percent = true, .high = s->errors ? 0 : 1};
    return LP_OK;
}

/* A method's line, whose `count` values of x, y, low and high the caller fills in this order. */
static lp_status make_line(lp_context *ctx, lp_arena *arena, const lp_sweep *sweep, size_t method,
                           double **values, lp_series *line) {
    const size_t count = sweep->design.step_count;
    LP_NEW_GRID(ctx, arena, *values, 4, count);
    *line = (lp_series){.mark = LP_MARK_LINE,
                        .name = sweep->methods[method].name,
                        .count = count,
                        .x = *values,
                        .y = *values + count,
                        .colour = method};
    return LP_OK;
}

static lp_status draw_curve(lp_context *ctx, const sketch *s, size_t method, lp_series *line) {
    const lp_curve *curve = &s->costs->curves[method];
    const size_t count = curve->count;
    double *values;
    LP_TRY(make_line(ctx, s->arena, s->sweep, method, &values, line));
    for (size_t i = 0; i < count; i++) {
        values[i] = curve->points[i].answers;
        values[count + i] = shown(s, curve->points[i].score.mean);
        values[2 * count + i] = shown(s, curve->points[i].score.low);
        values[3 * count + i] = shown(s, curve->points[i].score.high);
    }
    if (s->sweep->method_count <= MOST_BANDS) {
        line->low = values + 2 * count;
        line->high = values + 3 * count;
    }
    return LP_OK;
}

/* Panels share a legend, which therefore has no figures. */
static lp_status draw_level(lp_context *ctx, const sketch *s, const char *name, double score,
                            size_t style, lp_series *line) {
    double *y;
    LP_NEW(ctx, s->arena, y, 1);
    *y = shown(s, score);
    *line = (lp_series){.mark = LP_MARK_LEVEL, .name = name, .count = 1, .y = y, .colour = style};
    if (s->sweep->subject_count > 1)
        return LP_OK;
    line->name = NULL;
    if (isnan(*y) || (s->errors && *y <= 0)) /* A log axis has no place for it. */
        return LP_OK;
    return lp_format(ctx, s->arena, &line->name, "%s: %.4g%%%s", name, 100 * *y,
                     s->errors ? " error" : "");
}

/* Far below every curve, the line of the largest class would press them together. */
static bool is_near_curves(const sketch *s, double score) {
    double least = 1, most = 0;
    for (size_t m = 0; m < s->sweep->method_count; m++)
        for (size_t i = 0; i < s->costs->curves[m].count; i++) {
            least = fmin(least, s->costs->curves[m].points[i].score.mean);
            most = fmax(most, s->costs->curves[m].points[i].score.mean);
        }
    return s->sweep->method_count <= MOST_BANDS || least - score < (most - least) / 2;
}

static lp_status draw_curves(lp_context *ctx, const sketch *s, const char *title, lp_plot *plot) {
    const size_t methods = s->sweep->method_count;
    const lp_costs *costs = s->costs;
    lp_series *lines, *levels;
    LP_NEW(ctx, s->arena, lines, methods + LEVELS);
    levels = lines + methods;
    for (size_t m = 0; m < methods; m++)
        LP_TRY(draw_curve(ctx, s, m, &lines[m]));
    LP_TRY(draw_level(ctx, s, "target", costs->target, 1, &levels[0]));
    LP_TRY(draw_level(ctx, s, "every label", costs->ceiling, 0, &levels[1]));
    LP_TRY(draw_level(ctx, s, "largest class",
                      is_near_curves(s, costs->largest) ? costs->largest : NAN, 2, &levels[2]));
    plot->x = (lp_axis){.title = "Answers (log scale)", .log = true};
    plot->y = (lp_axis){.title = title, .log = s->errors, .percent = true};
    plot->series = lines;
    plot->series_count = methods + LEVELS;
    plot->height = s->sweep->subject_count > 1 ? 300 : 440;
    return LP_OK;
}

lp_status lp_sweep_panels(lp_context *ctx, lp_arena *arena, const lp_findings *findings,
                          bool errors, lp_plot **panels) {
    const lp_sweep *sweep = findings->sweep;
    const bool curves = sweep->design.step_count > 1, several = sweep->subject_count > 1;
    const char *what = !errors  ? sweep->design.measure->title
                       : curves ? "error (log scale)"
                                : "error";
    LP_NEW(ctx, arena, *panels, sweep->subject_count);
    for (size_t d = 0; d < sweep->subject_count; d++) {
        const sketch s = {
            .arena = arena, .sweep = sweep, .costs = &findings->costs[d], .errors = errors};
        lp_plot *plot = &(*panels)[d];
        const char *title;
        *plot = (lp_plot){.title = several ? sweep->subjects[d].name : NULL,
                          .width = several && curves ? LP_HALF_WIDTH : LP_FULL_WIDTH};
        LP_TRY(lp_copy_text(ctx, arena, lp_score_title(sweep, &sweep->subjects[d], what).text,
                            &title));
        LP_TRY(curves ? draw_curves(ctx, &s, title, plot) : draw_bars(ctx, &s, title, plot));
    }
    return LP_OK;
}

lp_status lp_sweep_rank_plot(lp_context *ctx, lp_arena *arena, const lp_findings *findings,
                             lp_plot *plot) {
    static const char title[] = "Mean rank (1 is the best)";
    const lp_sweep *sweep = findings->sweep;
    const size_t steps = sweep->design.step_count;
    double *values;
    *plot = (lp_plot){.x = {.title = title}, .width = LP_FULL_WIDTH};
    if (steps == 1) {
        LP_TRY(make_bars(ctx, arena, sweep, 0, &values, plot));
        for (size_t m = 0; m < sweep->method_count; m++)
            values[m] = findings->ranks[m];
        return LP_OK;
    }
    lp_series *lines;
    LP_NEW(ctx, arena, lines, sweep->method_count);
    for (size_t m = 0; m < sweep->method_count; m++) {
        LP_TRY(make_line(ctx, arena, sweep, m, &values, &lines[m]));
        for (size_t step = 0; step < steps; step++) {
            values[step] = (double)sweep->design.steps[step];
            values[steps + step] = lp_ranking_at(findings, m, step)->rank;
        }
    }
    plot->x = (lp_axis){.title = lp_step_title(sweep), .log = true};
    plot->y = (lp_axis){.title = title};
    plot->series = lines;
    plot->series_count = sweep->method_count;
    return LP_OK;
}
