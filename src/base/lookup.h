/* A hash table from 64-bit keys to the items of a list that have them. */
#pragma once

#include "base/memory.h"

enum { LP_NO_ITEM = -1 };

typedef struct lp_lookup {
    const uint64_t *keys;
    size_t mask;
    int32_t *slots; /* Each key's first item. */
    int32_t *next;  /* For each item, the next one with its key. */
} lp_lookup;

/* `keys` must outlive the result. Items whose key is 0 are left out. */
lp_status lp_lookup_new(lp_context *ctx, lp_arena *arena, const uint64_t *keys, size_t count,
                        lp_lookup *lookup);
/* The first item with this key, or LP_NO_ITEM. */
int32_t lp_lookup_first(const lp_lookup *lookup, uint64_t key);

/* Keys for a text and for a pair of keys. They are never 0. */
uint64_t lp_key_of_text(const char *text);
uint64_t lp_key_of_pair(uint64_t first, uint64_t second);
