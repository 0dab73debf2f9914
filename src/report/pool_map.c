#include "report/pool_map.h"

#include "dataset/columns.h"
#include "graph/map.h"
#include "metrics/confusion.h"
#include "render/page.h"

enum { MOST_MARKED = 200, MOST_NAMED = 30 };

typedef struct atlas {
    const lp_data *data;
    lp_rows rows; /* The marked answers come first. */
    size_t marked;
    lp_map map;
    double width;
} atlas;

static lp_status choose_rows(lp_context *ctx, lp_arena *arena, const lp_run *run, atlas *a) {
    const lp_source *sources = run->fit->sources;
    const size_t marked = run->sources[LP_ANSWER] <= MOST_MARKED ? run->sources[LP_ANSWER] : 0;
    lp_rows sample;
    int32_t *index;
    LP_TRY(lp_rows_sample(ctx, arena, &a->rows, LP_MAP_ROWS - marked, &sample));
    LP_NEW(ctx, arena, index, marked + sample.count);
    size_t count = 0;
    for (size_t row = 0; count < marked; row++)
        if (sources[row] == LP_ANSWER)
            index[count++] = (int32_t)row;
    for (size_t i = 0; i < sample.count; i++)
        if (!marked || sources[lp_rows_at(&sample, i)] != LP_ANSWER)
            index[count++] = (int32_t)lp_rows_at(&sample, i);
    a->rows = (lp_rows){a->rows.matrix, index, count};
    a->marked = marked;
    return LP_OK;
}

/* A class's name goes on its point with the least sum of distances to its other points. */
static void place_names(const atlas *a, const int32_t *classes, size_t named, double *x,
                        double *y) {
    for (size_t c = 0; c < named; c++) {
        double least = INFINITY;
        x[c] = y[c] = NAN;
        for (size_t i = 0; i < a->rows.count; i++) {
            if (classes[i] != (int32_t)c)
                continue;
            double sum = 0;
            for (size_t j = 0; j < a->rows.count; j++)
                if (classes[j] == classes[i])
                    sum += fabs(a->map.x[i] - a->map.x[j]) + fabs(a->map.y[i] - a->map.y[j]);
            if (sum < least) {
                least = sum;
                x[c] = a->map.x[i];
                y[c] = a->map.y[i];
            }
        }
    }
}

static lp_axis describe_axis(const atlas *a, size_t column) {
    if (!a->map.is_values || a->rows.matrix.values != a->data->values.values ||
        column >= a->rows.matrix.columns)
        return (lp_axis){column ? "Map, second axis" : "Map, first axis", .bare = true};
    const char *name = lp_data_feature_name(a->data, column);
    return (lp_axis){name ? name : column ? "Column 1" : "Column 0"};
}

static lp_status draw(lp_context *ctx, FILE *stream, const atlas *a, const char *title,
                      const lp_texts *names, const int32_t *class_of, size_t marked) {
    LP_SCRATCH(scratch);
    int32_t *classes;
    LP_NEW(ctx, &scratch, classes, a->rows.count);
    for (size_t i = 0; i < a->rows.count; i++)
        classes[i] = class_of[a->rows.index[i]];
    const size_t named = lp_min(names->count, MOST_NAMED);
    double x[MOST_NAMED], y[MOST_NAMED];
    place_names(a, classes, named, x, y);
    const lp_series series[] = {
        {LP_MARK_POINTS, NULL, a->rows.count, a->map.x, a->map.y, .classes = classes},
        {LP_MARK_CENTRES, marked ? "answer" : NULL, marked, a->map.x, a->map.y},
        {LP_MARK_NAMES, NULL, named, x, y}};
    return lp_plot_write(ctx, stream,
                         &(lp_plot){title, describe_axis(a, 0), describe_axis(a, 1), series,
                                    LP_COUNT(series), names->at, names->count, .width = a->width,
                                    .height = fmin(a->width, 560)});
}

lp_status lp_page_pool_map(lp_context *ctx, FILE *stream, const lp_prepared *prepared,
                           const lp_run *run) {
    const lp_fit *fit = run->fit;
    const lp_data *data = run->data;
    LP_SCRATCH(scratch);
    const bool flat = data->values.columns <= 2 && !data->origin && lp_data_is_plain(data);
    atlas a = {data, lp_all_rows(flat ? &data->values : &prepared->features),
               .width = run->pool.count ? LP_HALF_WIDTH : LP_FULL_WIDTH};
    LP_TRY(choose_rows(ctx, &scratch, run, &a));
    LP_TRY(lp_map_rows(ctx, &scratch, &a.rows, &a.map));
    lp_page_heading(stream, "A map of the pool");
    lp_page_text(stream, "%zu of the %zu rows%s.", a.rows.count, data->values.rows,
                 a.map.is_values ? ""
                                 : ", placed without labels so that similar rows lie together. "
                                   "Distances between islands mean little");
    lp_page_grid_begin(stream);
    LP_TRY(
        draw(ctx, stream, &a, "Labels given", &fit->classes.names, fit->result.classes, a.marked));
    if (run->pool.count) {
        lp_confusion confusion;
        LP_TRY(lp_confusion_count(ctx, &scratch, data, &fit->classes, fit->result.classes,
                                  &confusion));
        LP_TRY(draw(ctx, stream, &a, "True labels", &confusion.classes.names, confusion.truth, 0));
    }
    lp_page_grid_end(stream);
    return LP_OK;
}
