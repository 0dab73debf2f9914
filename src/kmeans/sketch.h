/* A few coordinates of each row, along the directions in which the rows vary most. No two rows are
 * nearer than their sketches, which rules most distances out without reading the rows. */
#pragma once

#include "kernels/rows.h"

enum { LP_SKETCH_CHUNK = 512, LP_SKETCH_SIZE = 32 };

/* For each chunk of rows, a row for each coordinate, and a last one for their squared norm. */
typedef struct lp_sketch {
    float *values;
} lp_sketch;

lp_status lp_sketch_new(lp_context *ctx, lp_arena *arena, const lp_matrix *x, lp_sketch *sketch);

/* A row, ready to be compared. */
typedef struct lp_sketch_probe {
    float weights[LP_SKETCH_SIZE], norm;
} lp_sketch_probe;

lp_sketch_probe lp_sketch_probe_of(const lp_sketch *sketch, size_t row);
/* For each probe, a row of lower bounds on its squared distances to the rows of a chunk, less the
 * probe's `norm`. */
void lp_sketch_compare(const lp_kernels *kernels, const lp_sketch *sketch, size_t chunk,
                       const lp_sketch_probe *probes, size_t count, float *bounds);
