/* A map of rows in two dimensions, on which neighbours lie together and classes apart. No label
 * goes into it. */
#pragma once

#include "base/matrix.h"

enum { LP_MAP_ROWS = 2000 }; /* So many are laid out; further rows only join their neighbours. */

typedef struct lp_map {
    double *x, *y;  /* For each of the rows, in their order. */
    bool is_values; /* The rows have one or two columns, and these are their values. */
} lp_map;

/* Depends on the rows alone, not on the seed. */
lp_status lp_map_rows(lp_context *ctx, lp_arena *arena, const lp_rows *rows, lp_map *map);
