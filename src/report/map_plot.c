#include "report/map_plot.h"

#include "dataset/columns.h"
#include "render/marks.h"

enum { MOST_NAMED = 150, MOST_HEIGHT = 640 };

void lp_map_explain(FILE *stream, const lp_pool_map *map) {
    if (map->rows.count < map->rows.matrix.rows)
        lp_page_text(stream, "%zu of the %zu rows are drawn.", map->rows.count,
                     map->rows.matrix.rows);
    if (!map->flat)
        lp_page_text(stream, "The rows are placed without their labels, so that similar ones lie "
                             "together; distances between islands mean little.");
}

static lp_axis describe_axis(const lp_pool_map *map, size_t column) {
    const lp_data *data = map->prepared->data;
    if (!map->flat)
        return (lp_axis){.title = column ? "Map axis 2" : "Map axis 1", .bare = true};
    if (column >= data->values.columns)
        return (lp_axis){.bare = true};
    const char *name = lp_data_feature_name(data, column);
    return (lp_axis){.title = name ? name : column ? "Column 1" : "Column 0"};
}

/* A class's name goes on its point with the least sum of distances to its other points. */
static void place_names(const lp_spots *points, const int32_t *colours, const lp_spots *names) {
    const size_t step = lp_ceil_div(points->count, LP_MAP_ROWS);
    for (size_t c = 0; c < names->count; c++) {
        double least = INFINITY;
        names->x[c] = names->y[c] = NAN;
        for (size_t i = 0; i < points->count; i += step) {
            if (colours[i] != (int32_t)c)
                continue;
            double sum = 0;
            for (size_t j = 0; j < points->count; j += step)
                if (colours[j] == colours[i])
                    sum += fabs(points->x[i] - points->x[j]) + fabs(points->y[i] - points->y[j]);
            if (sum < least) {
                least = sum;
                names->x[c] = points->x[i];
                names->y[c] = points->y[i];
            }
        }
    }
}

static lp_series series_of(lp_mark mark, const lp_spots *spots) {
    return (lp_series){.mark = mark, .count = spots->count, .x = spots->x, .y = spots->y};
}

lp_status lp_map_plot_write(lp_context *ctx, FILE *stream, const lp_pool_map *map,
                            const lp_map_plot *plot) {
    const lp_texts names = plot->names ? *plot->names : (lp_texts){0};
    LP_SCRATCH(scratch);
    int32_t *colours;
    LP_NEW(ctx, &scratch, colours, map->rows.count);
    for (size_t i = 0; i < map->rows.count; i++)
        colours[i] = plot->colours[lp_rows_at(&map->rows, i)];
    double x[MOST_NAMED], y[MOST_NAMED];
    const lp_spots named = {
        .count = plot->names_on_map ? lp_min(names.count, MOST_NAMED) : 0, .x = x, .y = y};
    place_names(&map->spots, colours, &named);
    lp_series points = series_of(LP_MARK_POINTS, &map->spots);
    lp_series marks = series_of(LP_MARK_CENTRES, &plot->marks);
    points.classes = colours;
    marks.name = marks.count ? plot->mark_name : NULL;
    /* Many names need the page's whole width. */
    const double width =
        named.count > 2 * LP_COLOURS && plot->width == LP_HALF_WIDTH ? LP_FULL_WIDTH : plot->width;
    const lp_series series[] = {points, marks, series_of(LP_MARK_NAMES, &named)};
    return lp_page_plot(ctx, stream,
                        &(lp_plot){.title = plot->title,
                                   .x = describe_axis(map, 0),
                                   .y = describe_axis(map, 1),
                                   .series = series,
                                   .series_count = LP_COUNT(series),
                                   .class_names = names.at,
                                   .class_count = names.count,
                                   .same_scale = map->square && (map->flat || width == plot->width),
                                   .width = width,
                                   .height = fmin(0.9 * width, MOST_HEIGHT)});
}

lp_status lp_map_plot_truth(lp_context *ctx, FILE *stream, const lp_pool_map *map, double width) {
    if (!lp_data_labelled_rows(map->prepared->data))
        return LP_OK;
    return lp_map_plot_write(ctx, stream, map,
                             &(lp_map_plot){.title = "True labels",
                                            .colours = map->truth.of_row,
                                            .names = &map->truth.classes.names,
                                            .names_on_map = true,
                                            .width = width});
}
