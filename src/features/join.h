/* What a classifier sees of the views: their columns side by side, each times a factor, and without
 * those whose factor is 0. Where a store has no factors, that is the main view as it is. */
#pragma once

#include "features/views.h"

/* For each view, NULL or a factor for each of its columns. */
typedef struct lp_relevance {
    float *factors[LP_MOST_VIEWS];
} lp_relevance;

lp_status lp_join_save(lp_context *ctx, const lp_views *views, const lp_relevance *relevance,
                       lp_store *store);
/* Whether the store's classifier sees that view. Without a classifier, all are seen. */
bool lp_join_sees(const lp_store *store, size_t view);
/* `rows` says which of the views' rows to take, and then holds them. */
lp_status lp_join(lp_context *ctx, lp_arena *arena, const lp_store *store, const lp_views *views,
                  lp_rows *rows);
