/* Disjoint sets (union-find). A set's root is its least item. */
#pragma once

#include "base/memory.h"

/* Each item alone. */
static inline lp_status lp_sets_new(lp_context *ctx, lp_arena *arena, size_t count,
                                    int32_t **parents) {
    LP_NEW(ctx, arena, *parents, count);
    for (size_t i = 0; i < count; i++)
        (*parents)[i] = (int32_t)i;
    return LP_OK;
}

static inline int32_t lp_sets_root(int32_t *parents, int32_t item) {
    while (parents[item] != item)
        item = parents[item] = parents[parents[item]];
    return item;
}

/* False if they were in one set already. */
static inline bool lp_sets_join(int32_t *parents, int32_t a, int32_t b) {
    a = lp_sets_root(parents, a);
    b = lp_sets_root(parents, b);
    parents[a > b ? a : b] = a > b ? b : a;
    return a != b;
}

/* Replaces each parent by the number of its set, in the order of their roots; returns the count. */
static inline size_t lp_sets_number(int32_t *parents, size_t count) {
    int32_t sets = 0;
    for (size_t i = 0; i < count; i++)
        parents[i] = parents[i] == (int32_t)i ? sets++ : parents[parents[i]];
    return (size_t)sets;
}
