/* Some of a pool's rows, laid out in a plane for plotting. */
#pragma once

#include "graph/map.h"
#include "metrics/confusion.h"
#include "model/prepared.h"

/* Places on a map. */
typedef struct lp_spots {
    size_t count;
    double *x, *y;
} lp_spots;

enum { LP_MOST_MARKS = 200 }; /* More would hide the rows, so then none are marked. */

typedef struct lp_pool_map {
    const lp_prepared *prepared;
    lp_rows rows;   /* The features of those that are drawn. */
    lp_spots spots; /* Of each of them. */
    lp_spots marks; /* The first of them, which were asked for. */
    bool flat;      /* The map is the data's own one or two columns. */
    bool square;    /* Its axes are so alike that they share a scale. */
    lp_truth truth;
} lp_pool_map;

/* `classes` come first in the truth. `marked` is NULL, or has LP_NO_CLASS for all rows but those
 * that must be on the map. No label moves a row. */
lp_status lp_pool_map_new(lp_context *ctx, lp_arena *arena, const lp_prepared *prepared,
                          const lp_classes *classes, const int32_t *marked, lp_pool_map *map);

/* Where points of the features' space lie: at the nearest drawn row, unless the map is that space.
 */
lp_status lp_pool_map_locate(lp_context *ctx, lp_arena *arena, const lp_pool_map *map,
                             const lp_matrix *points, lp_spots *spots);
