/* Columns on one scale that no outlier, code or heavy tail can bend.
 *
 * Each column is cut at some of its quantiles, and mapped by a rising line with a bend at each cut.
 * A stretch between two cuts counts for no more than some times the median stretch, and the line
 * ends as far beyond the last cut. The result is standardised. A column of two values becomes 0
 * and 1. */
#pragma once

#include "features/method.h"

lp_status lp_robust_learn(lp_context *ctx, const lp_matrix *x, lp_store *store);
lp_status lp_robust_apply(lp_context *ctx, lp_arena *arena, const lp_store *store,
                          const lp_rows *rows, lp_matrix *out);
/* The `suits` of the methods for tables. */
bool lp_suits_tables(const lp_data *pool, const lp_options *options);
