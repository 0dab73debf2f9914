/* The distance driver: squared distances from tiles of queries to many targets, at the speed of a
 * matrix product. They come from |x|^2 + |y|^2 - 2 x.y on centred rows, so each is right only to
 * within its query's `error_bound`; close calls are decided from differences. */
#pragma once

#include "kernels/rows.h"
#include "kernels/toolbox.h"

enum { LP_TILE = 48 }; /* Queries measured at once. */

typedef struct lp_targets {
    lp_rows rows;  /* Must outlive the targets. */
    size_t padded; /* Their number rounded up to whole panels; the extra ones are far away. */
    float *centre;
    float *panels;
    float largest_norm;
    const struct lp_exact_form *form; /* NULL, or one of exact.h; set before packing. */
} lp_targets;

/* Makes room for up to `capacity` targets, to be filled by lp_targets_pack as often as needed. */
lp_status lp_targets_new(lp_context *ctx, lp_arena *arena, size_t capacity, size_t columns,
                         lp_targets *targets);
void lp_targets_pack(const lp_kernels *kernels, lp_targets *targets, const lp_rows *rows);

/* What one thread needs to measure a tile. */
typedef struct lp_scanner {
    const lp_kernels *kernels;
    const lp_targets *targets;
    lp_rows queries;
    float error_bound[LP_TILE];
    size_t stride;  /* Of `squared`: the most targets that can be measured at once. */
    float *squared; /* A row for each query. */
    int32_t *found; /* Spare room for a position for each target. */
    float *tile, *row;
} lp_scanner;

/* Takes the place of the driver's three steps. Padding targets are infinitely far away. */
typedef struct lp_exact_form {
    void (*pack)(const lp_kernels *kernels, lp_targets *targets);
    void (*load)(lp_scanner *scanner);
    void (*measure)(lp_scanner *scanner, size_t first, size_t count);
} lp_exact_form;

/* One scanner for each of the context's threads, to measure up to `span` targets at once. */
lp_status lp_scanners_new(lp_context *ctx, lp_arena *arena, size_t columns, size_t span,
                          lp_scanner **scanners);
/* Takes up to LP_TILE queries. */
void lp_scanner_load(lp_scanner *scanner, const lp_targets *targets, const lp_rows *queries);
/* Fills `squared` for `count` targets from `first` on, and on to the end of their last panel. */
void lp_scanner_measure(lp_scanner *scanner, size_t first, size_t count);
/* A squared distance from differences, free of that error. */
float lp_scanner_exact(lp_scanner *scanner, size_t query, size_t target);
/* After measuring all the targets: the query's nearest, or the first of several that tie. */
int32_t lp_scanner_nearest(lp_scanner *scanner, size_t query);

static inline float *lp_scanner_distances(const lp_scanner *scanner, size_t query) {
    return scanner->squared + query * scanner->stride;
}

/* Hears of each tile once all targets are measured, from several threads at a time. `first` is
 * the position of the tile's first query. */
typedef void lp_tile_visitor(void *user, lp_scanner *scanner, size_t first);

/* Measures every query against every target. Memory grows with the targets alone. */
lp_status lp_scan(lp_context *ctx, const lp_rows *queries, const lp_rows *targets,
                  lp_tile_visitor *visit, void *user);

/* The position of each query's nearest target. */
lp_status lp_nearest(lp_context *ctx, const lp_rows *queries, const lp_rows *targets,
                     int32_t *nearest);
