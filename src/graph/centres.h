/* Centres that need only cover the rows, not be the best. */
#pragma once

#include "base/matrix.h"

/* A few of Lloyd's iterations on a sample. `count` is at most the number of rows. The result does
 * not depend on the context's seed. */
lp_status lp_rough_centres(lp_context *ctx, lp_arena *arena, const lp_rows *rows, size_t count,
                           lp_matrix *centres);
