/* What the `describe` kernel is told. It draws each image on a small grey canvas, and sums the
 * edges and curves that it finds there over grids of cells.
 *
 * Its input and output hold LP_PAD images side by side: value i of image j is at i LP_PAD + j. Each
 * lane of a vector is thus another image, and no image's result depends on the others. */
#pragma once

#include "kernels/kernels.h"

enum {
    LP_CANVAS = 28,   /* Pixels a side. */
    LP_CELL_SUMS = 8, /* Directions of an edge; or directions and signs of a curve. */
    LP_POSE_SIZE = 4,
    LP_TINT_GRID = 3 /* Colour is averaged over this many cells a side. */
};

/* A square grid over the canvas, of so many cells a side. `weights` has a row of LP_CANVAS for
 * each of them; a cell weighs a pixel by the product of its row's and its column's. */
typedef struct lp_pooling {
    size_t cells;
    const float *weights;
} lp_pooling;

typedef struct lp_describing {
    size_t height, width, channels;
    float gain; /* Brings the values to a range of 1. */
    /* Strokes are ink of any colour, and their slant, offset and size are evened out. Anything else
     * is drawn as it is, and mixed with a little of its mirror image. */
    bool strokes;
    lp_pooling edges, curves; /* `curves` may have no cells. */
} lp_describing;

static inline size_t lp_pooling_size(const lp_pooling *grid) {
    return grid->cells * grid->cells * LP_CELL_SUMS;
}

/* Strokes have one tint, that of their ink. */
static inline size_t lp_tint_side(const lp_describing *how) {
    return how->strokes ? 1 : LP_TINT_GRID;
}

static inline size_t lp_tint_size(const lp_describing *how) {
    return how->channels * lp_tint_side(how) * lp_tint_side(how);
}

/* What the output has after the description, for strokes. */
enum {
    LP_FILL, /* How fully the ink fills its outline: about 0.5 for a pen's stroke, 1 for a solid. */
    LP_EXTENT, /* The ink's larger deviation, as a share of the image's side. */
    LP_SPILL,  /* The share of the border that has ink. */
    LP_TRAITS
};

/* Edges, curves, tints and, for strokes, a faint record of the place and size that were evened out.
 */
static inline size_t lp_description_size(const lp_describing *how) {
    return lp_pooling_size(&how->edges) + lp_pooling_size(&how->curves) + lp_tint_size(how) +
           (how->strokes ? LP_POSE_SIZE : 0);
}

/* The floats that the kernel works in. They start as zeros, and belong to one lp_describing. */
static inline size_t lp_describing_room(const lp_describing *how) {
    return LP_PAD * ((how->height + 1) * how->width + (LP_CANVAS + 2) * (LP_CANVAS + 2) +
                     2 * LP_CELL_SUMS * LP_CANVAS + lp_description_size(how));
}
