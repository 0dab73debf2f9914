#include "base/dictionary.h"

#include <string.h>
#include <xxhash.h>

enum { TELLING_SPELLINGS = 1 << 15 };

/* The slot that has this spelling, or the empty one where it belongs. */
static uint32_t *find_slot(const lp_dictionary *d, const char *cell) {
    size_t at = XXH3_64bits(cell, strlen(cell));
    while (at &= d->slot_count - 1,
           d->slots[at] && strcmp(d->spellings.at[d->slots[at] - 1], cell) != 0)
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
    const size_t count = dictionary->spellings.count;
    dictionary->lists |= count == TELLING_SPELLINGS && 2 * count > lp_dictionary_rows(dictionary);
    if (!dictionary->lists && 2 * count >= dictionary->slot_count)
        LP_TRY(grow(ctx, scratch, dictionary));
    uint32_t fresh = 0, *slot = dictionary->lists ? &fresh : find_slot(dictionary, cell);
    if (!*slot) {
        LP_TRY(lp_texts_add(ctx, arena, &dictionary->spellings, cell));
        *slot = (uint32_t)dictionary->spellings.count;
    }
    return lp_buffer_append(ctx, scratch, &dictionary->codes, &(uint32_t){*slot - 1}, sizeof *slot);
}

lp_status lp_dictionary_cells(lp_context *ctx, lp_arena *arena, const lp_dictionary *dictionary,
                              const char ***cells) {
    const size_t rows = lp_dictionary_rows(dictionary);
    *cells = dictionary->spellings.at;
    if (dictionary->spellings.count == rows)
        return LP_OK;
    LP_NEW(ctx, arena, *cells, rows);
    for (size_t row = 0; row < rows; row++)
        (*cells)[row] = dictionary->spellings.at[lp_dictionary_code(dictionary, row)];
    return LP_OK;
}

size_t lp_dictionary_find_row(const lp_dictionary *dictionary, size_t code) {
    size_t row = 0;
    while (lp_dictionary_code(dictionary, row) != code)
        row++;
    return row;
}
