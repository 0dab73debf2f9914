/* The inner loops, built once per instruction set and picked at run time. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Where a length must be padded, it is to a multiple of the widest vector. */
enum { LP_PAD = 16 };

/* The operands of a matrix product with `rows` x `columns` results and `depth` terms in each. */
typedef struct lp_product {
    size_t rows, columns, depth;
    const float *a, *b;
    float *c;
    size_t a_stride, b_stride, c_stride;
    bool accumulate;
} lp_product;

/* Each cell of a pooling grid has this many sums: see kernels/strokes.h. */
enum { LP_STROKE_CHANNELS = 8 };

/* A grid of cells over the canvas. A cell's weights are the product of a line of each table. */
typedef struct lp_pooling {
    size_t down, across;
    const float *vertical, *horizontal;
} lp_pooling;

/* How to describe grey images of `height` x `width`, whose background is 0. */
typedef struct lp_strokes {
    size_t height, width;
    size_t canvas_height, canvas_width; /* Each image is first drawn on a canvas of this size... */
    float straighten; /* ...with this share of its slant, offset and size evened out. */
    float contrast;   /* From 0 to 1: how far faint edges are raised to strong ones. */
    lp_pooling edges, curves;
} lp_strokes;

/* The floats that `describe` needs to work in. */
static inline size_t lp_strokes_room(const lp_strokes *s) {
    return LP_PAD * ((s->canvas_height + 2) * (s->canvas_width + 2) + (s->height + 1) * s->width +
                     2 * LP_STROKE_CHANNELS *
                         (s->canvas_width + s->edges.down * s->edges.across +
                          s->curves.down * s->curves.across));
}

typedef struct lp_kernels {
    const char *name;
    const struct lp_toolbox_kernels *toolbox; /* See toolbox.h. */

    /* c = a b, or c += a b. `columns` is padded. */
    void (*multiply)(const lp_product *product);
    /* c = a b^T, which wastes no lanes on few rows. `columns` and `depth` are padded. */
    void (*dots)(const lp_product *product);

    /* A sparse matrix times a dense one whose `columns` are padded: line i of `out` is the sum of
     * weights[e] times line index[e] of `values`, for e from starts[i] up to starts[i + 1]. */
    void (*blend)(const size_t *starts, size_t count, const int32_t *index, const float *weights,
                  const float *values, size_t columns, float *out);

    /* Squared distances from `x` to the rows `index` of a matrix, summed from differences. */
    void (*distances)(const float *x, const float *matrix, size_t columns, const int32_t *index,
                      size_t count, float *squared);
    /* The same in integers, for up to 2^18 columns. */
    void (*byte_distances)(const uint8_t *x, const uint8_t *matrix, size_t columns,
                           const int32_t *index, size_t count, float *squared);

    /* out = values - centre, where `centre` may be NULL. */
    void (*subtract)(const float *values, const float *centre, size_t count, float *out);
    void (*subtract_bytes)(const uint8_t *values, const float *centre, size_t count, float *out);
    /* sums += factor values. */
    void (*add_scaled)(const float *values, size_t count, double factor, double *sums);
    /* sums += values, and squares += values^2. */
    void (*add_powers)(const float *values, size_t count, double *sums, double *squares);

    /* Writes the pooled edges and curves of LP_PAD images. Both `images` and `out` hold the images
     * side by side: value i of image j is at i LP_PAD + j. */
    void (*describe)(const lp_strokes *strokes, const float *images, float *room, float *out);

    /* The rest take a padded `count`. */
    float (*least)(const float *values, size_t count);
    /* Lists the positions whose value is at most `limit`, ascending, and returns their number. */
    size_t (*at_most)(const float *values, size_t count, float limit, int32_t *found);
    /* In place, for values of at most 0; anything below -60 counts as -60. */
    void (*exponentiate)(float *values, size_t count);
} lp_kernels;

/* The sets that this processor can run, from plain C at level 0 upwards; NULL past the last. */
const lp_kernels *lp_kernels_at(size_t level);

/* The best set, or the one that LABELPROP_KERNELS names if that is lower. Keep it out of loops. */
const lp_kernels *lp_kernels_pick(void);
