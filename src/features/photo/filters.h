/* A bank of small filters that is learned from the pool's own patches, and what it finds in a
 * picture (Coates, Lee and Ng, 2011). Saved models rely on all of it but the learning. */
#pragma once

#include "base/matrix.h"
#include "image/pixels.h"
#include "kernels/kernels.h"

enum {
    LP_PATCH = 5, /* Pixels a side. */
    LP_FILTERS = 64,
    LP_RESPONSES = 2 * LP_FILTERS, /* Each filter's, in either sign. */
    LP_CELLS = 4,                  /* A side. */
    LP_TEXTURE_SIZE = 2 * LP_RESPONSES,
    LP_LAYOUT_SIZE = LP_CELLS * LP_CELLS * LP_RESPONSES
};

static inline size_t lp_patch_size(size_t channels) {
    return LP_PATCH * LP_PATCH * channels;
}

/* `pictures` has a row of bytes for each. `filters` gets a column for each filter, and a row for
 * each value of a patch. */
lp_status lp_filters_learn(lp_context *ctx, lp_arena *arena, const lp_matrix *pictures,
                           lp_shape shape, lp_matrix *filters);

/* Floats that lp_filters_describe works in. */
size_t lp_filters_room(lp_shape shape);
/* `texture` gets the roots of the responses' means and maxima over the picture, and `layout` those
 * of their means over each cell. Both must be zeroed. */
void lp_filters_describe(const lp_kernels *kernels, const lp_matrix *filters, const lp_image *image,
                         float *room, float *texture, float *layout);
