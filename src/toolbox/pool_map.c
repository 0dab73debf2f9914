#include "toolbox/pool_map.h"

#include "dataset/columns.h"
#include "neighbours/distance.h"
#include "toolbox/clustering.h"

#include <gsl/gsl_statistics_double.h>

enum { MOST_FLAT_ROWS = 20000 };

static lp_status choose_rows(lp_context *ctx, lp_arena *arena, const int32_t *marked,
                             lp_pool_map *map) {
    const lp_rows all = lp_all_rows(&map->prepared->features);
    const size_t most = map->flat ? MOST_FLAT_ROWS : LP_MAP_ROWS;
    int32_t *index;
    LP_NEW(ctx, arena, index, most);
    size_t count = 0;
    for (size_t row = 0; marked && row < all.count && count <= LP_MOST_MARKS; row++)
        if (marked[row] != LP_NO_CLASS)
            index[count++] = (int32_t)row;
    count = map->marks.count = count <= LP_MOST_MARKS ? count : 0;
    lp_rows sample;
    LP_TRY(lp_rows_sample(ctx, arena, &all, most - count, &sample));
    for (size_t i = 0; i < sample.count; i++) {
        const size_t row = lp_rows_at(&sample, i);
        if (!marked || !map->marks.count || marked[row] == LP_NO_CLASS)
            index[count++] = (int32_t)row;
    }
    map->rows = (lp_rows){.matrix = all.matrix, .index = index, .count = count};
    return LP_OK;
}

/* The data's values are kept relative to an origin, if they lie far from zero. */
static double offset_of(const lp_pool_map *map, size_t column) {
    const lp_data *data = map->prepared->data;
    return map->flat && data->origin && column < data->values.columns ? data->origin[column] : 0;
}

static double span(const double *values, size_t count) {
    double low, high;
    gsl_stats_minmax(&low, &high, values, 1, count);
    return high - low;
}

lp_status lp_pool_map_new(lp_context *ctx, lp_arena *arena, const lp_prepared *prepared,
                          const lp_classes *classes, const int32_t *marked, lp_pool_map *map) {
    const lp_data *data = prepared->data;
    *map = (lp_pool_map){.prepared = prepared,
                         .flat = data->values.columns <= 2 && lp_data_is_plain(data)};
    LP_TRY(choose_rows(ctx, arena, marked, map));
    lp_rows placed = map->rows;
    if (map->flat)
        placed.matrix = data->values;
    lp_map plane;
    LP_TRY(lp_map_rows(ctx, arena, &placed, &plane));
    for (size_t i = 0; i < placed.count; i++) {
        plane.x[i] += offset_of(map, 0);
        plane.y[i] += offset_of(map, 1);
    }
    map->spots = (lp_spots){.count = placed.count, .x = plane.x, .y = plane.y};
    map->marks.x = plane.x;
    map->marks.y = plane.y;
    const double wide = span(plane.x, placed.count), tall = span(plane.y, placed.count);
    map->square = wide < 2.5 * tall && tall < 2.5 * wide;
    return lp_truth_new(ctx, arena, data, classes, &map->truth);
}

lp_status lp_pool_map_locate(lp_context *ctx, lp_arena *arena, const lp_pool_map *map,
                             const lp_matrix *points, lp_spots *spots) {
    *spots = (lp_spots){.count = points->rows <= LP_MOST_MARKS ? points->rows : 0};
    if (!spots->count)
        return LP_OK;
    LP_NEW(ctx, arena, spots->x, spots->count);
    LP_NEW(ctx, arena, spots->y, spots->count);
    const lp_rows all = lp_all_rows(points);
    int32_t nearest[LP_MOST_MARKS];
    LP_TRY(lp_nearest(ctx, &all, &map->rows, nearest));
    const size_t own_axes = map->flat && lp_prepared_is_raw(map->prepared) ? points->columns : 0;
    for (size_t i = 0; i < spots->count; i++) {
        spots->x[i] =
            own_axes > 0 ? lp_value(points, i, 0) + offset_of(map, 0) : map->spots.x[nearest[i]];
        spots->y[i] =
            own_axes > 1 ? lp_value(points, i, 1) + offset_of(map, 1) : map->spots.y[nearest[i]];
    }
    return LP_OK;
}
