/* One or more clusterings of a pool, side by side. */
#pragma once

#include "toolbox/clustering.h"
#include "toolbox/pool_map.h"

typedef struct lp_variant {
    lp_clustering *clustering;
    const char *title; /* What sets it apart. */
    lp_spots centres;  /* On the map. */
} lp_variant;

typedef struct lp_comparison {
    lp_variant *variants;
    size_t count;
    bool by_clusters; /* The variants differ only in their number of clusters. */
    lp_pool_map map;
} lp_comparison;

/* Lays the map out, and places each variant's centres on it. */
static inline lp_status lp_comparison_map(lp_context *ctx, lp_arena *arena, lp_comparison *c) {
    const lp_prepared *prepared = c->variants->clustering->prepared;
    LP_TRY(lp_pool_map_new(ctx, arena, prepared, &(lp_classes){0}, NULL, &c->map));
    for (lp_variant *v = c->variants; v < c->variants + c->count; v++)
        LP_TRY(lp_pool_map_locate(ctx, arena, &c->map, &v->clustering->centres, &v->centres));
    return LP_OK;
}
