#include "base/dictionary.h"

#include <string.h>
#include <xxhash.h>

/* The slot that has this spelling, or the empty one where it belongs. */
static uint32_t *find_slot(const lp_dictionary *d, const char *cell) {
    size_t at = XXH3_64bits(cell, strlen(cell));
    while (at &= d->slot_count - 1, d->slots[at] && strcmp(d->spellings.at[d->slots[at] - 1], cell))
        at++;
    return &d->slots[at];
}

static lp_status grow(lp_context *ctx, lp_arena *scratch, lp_dictionary *d) {
    d->slot_count = lp_max(4 * d->slot_count, 16);
    LP_NEW(ctx, scratch, d->slots, d->slot_count);
    for (size_t i = 0; i < d->spellings.count; i++)
        *find_slot(d, d->spellings.at[i]) = (uint32_t)i + 1;
    return LP_OK;
}

lp_status lp_dictionary_add(lp_context *ctx, lp_arena *arena, lp_arena *scratch,
                            lp_dictionary *dictionary, const char *cell) {
    if (2 * dictionary->spellings.count >= dictionary->slot_count)
        LP_TRY(grow(ctx, scratch, dictionary));
    uint32_t *slot = find_slot(dictionary, cell);
    if (!*slot) {
        LP_TRY(lp_texts_add(ctx, arena, &dictionary->spellings, cell));
        *slot = (uint32_t)dictionary->spellings.count;
    }
    return lp_buffer_append(ctx, scratch, &dictionary->codes, &(uint32_t){*slot - 1}, sizeof *slot);
}

size_t lp_dictionary_find_row(const lp_dictionary *dictionary, size_t code) {
    size_t row = 0;
    while (lp_dictionary_code(dictionary, row) != code)
        row++;
    return row;
}
