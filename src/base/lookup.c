#include "base/lookup.h"

#include <string.h>
#include <xxhash.h>

static int32_t *find_slot(const lp_lookup *lookup, uint64_t key) {
    size_t at = (size_t)(key * 0x9e3779b97f4a7c15 >> 32) & lookup->mask;
    while (lookup->slots[at] != LP_NO_ITEM && lookup->keys[lookup->slots[at]] != key)
        at = (at + 1) & lookup->mask;
    return &lookup->slots[at];
}

lp_status lp_lookup_new(lp_context *ctx, lp_arena *arena, const uint64_t *keys, size_t count,
                        lp_lookup *lookup) {
    size_t size = 2;
    while (size < 2 * count)
        size *= 2;
    *lookup = (lp_lookup){.keys = keys, .mask = size - 1};
    LP_NEW(ctx, arena, lookup->slots, size);
    LP_NEW(ctx, arena, lookup->next, count);
    memset(lookup->slots, LP_NO_ITEM, size * sizeof *lookup->slots);
    for (size_t item = count; item--;) {
        int32_t *slot = find_slot(lookup, keys[item]);
        lookup->next[item] = *slot;
        if (keys[item])
            *slot = (int32_t)item;
    }
    return LP_OK;
}

int32_t lp_lookup_first(const lp_lookup *lookup, uint64_t key) {
    return *find_slot(lookup, key);
}

uint64_t lp_key_of_text(const char *text) {
    return XXH3_64bits(text, strlen(text)) | 1;
}

uint64_t lp_key_of_pair(uint64_t first, uint64_t second) {
    const uint64_t pair[] = {first, second};
    return XXH3_64bits(pair, sizeof pair) | 1;
}
