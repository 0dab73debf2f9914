/* The directions in which rows vary most, by randomised subspace iteration (Halko, Martinsson and
 * Tropp, 2011). */
#pragma once

#include "base/matrix.h"

typedef struct lp_subspace {
    float *mean;
    lp_matrix sample; /* The rows that were looked at, less the mean. */
    lp_matrix basis;  /* Orthonormal rows that span the leading components, but are not they. */
} lp_subspace;

/* Looks at up to `sample_size` rows, and finds `rank` directions, or as many as the sample has rows
 * or columns. Depends on the rows alone, not on the context's seed. */
lp_status lp_subspace_find(lp_context *ctx, lp_arena *arena, const lp_rows *rows,
                           size_t sample_size, size_t rank, lp_subspace *subspace);
