/* Every pair of a query and a target, measured exactly, a cache-sized patch at a time. */
#pragma once

#include "neighbours/exact.h"

enum { LP_SPAN = 512 }; /* The most targets in a patch. */

/* The positions of a patch's first query and first target. The scanner has its queries. */
typedef struct lp_patch {
    lp_scanner *scanner;
    size_t query, target;
    size_t targets; /* Rows go on with infinities to the end of their last panel. */
} lp_patch;

/* Is called from several threads at a time, but one query's patches come from one, in order. It
 * may overwrite the rows. */
typedef void lp_patch_visitor(void *user, const lp_patch *patch);

typedef struct lp_pairs {
    lp_targets targets;
    lp_scanner *scanners;
    const char *stage; /* For progress; NULL for none. */
    /* Targets before `from` are skipped, as far as panels allow. With `triangle`, queries are the
     * targets, and so are those before each query. */
    size_t from;
    bool triangle;
} lp_pairs;

/* Prepares for queries from the matrix `queries`. */
lp_status lp_pairs_new(lp_context *ctx, lp_arena *arena, const lp_matrix *queries,
                       const lp_rows *targets, lp_pairs *pairs);
lp_status lp_pairs_scan(lp_context *ctx, const lp_pairs *pairs, const lp_rows *queries,
                        lp_patch_visitor *visit, void *user);

/* The squared distances between all rows, or their roots. Rows are padded to whole panels with
 * infinities. */
lp_status lp_pairs_matrix(lp_context *ctx, lp_arena *arena, const lp_rows *rows, bool roots,
                          lp_matrix *matrix);
