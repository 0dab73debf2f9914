/* Rows that are exactly equal. */
#pragma once

#include "base/matrix.h"

/* For each row, the first row that equals it; and those first rows. */
lp_status lp_find_duplicates(lp_context *ctx, lp_arena *arena, const lp_matrix *x,
                             int32_t **first_of, lp_rows *distinct);
