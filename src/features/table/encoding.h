/* Turns a table with gaps or categories into plain floats, before any feature method sees it.
 *
 * A number stays as it is, and a gap in it becomes the column's median. Where gaps are common, a
 * column of 0 and 1 that marks them follows. A category becomes such a column for each common
 * level, the commonest first, and one for all other levels together; a gap is a level like any
 * other. With only two of these, the second column says it all, and the first is left out. */
#pragma once

#include "base/store.h"
#include "dataset/data.h"

/* From the pool's values alone. Even a plain table leaves its medians, for new rows' gaps. */
lp_status lp_encoding_learn(lp_context *ctx, const lp_data *pool, lp_store *store);
/* `x` holds rows of the data's values, with the pool's origin. It is replaced, unless both they and
 * the pool are plain. Levels are matched by name. */
lp_status lp_encoding_apply(lp_context *ctx, lp_arena *arena, const lp_store *store,
                            const lp_data *data, lp_matrix *x);
/* Adds a value for each encoded column to that of the one of the pool's `columns` that it came
 * from. The store is the pool's own. */
void lp_encoding_sum(const lp_store *store, const float *encoded, size_t columns, float *sums);
