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
    const uint32_t *old = d->slots;
    const size_t old_count = d->slot_count;
    d->slot_count = lp_max(4 * old_count, 16);
    LP_NEW(ctx, scratch, d->slots, d->slot_count);
    for (size_t i = 0; i < old_count; i++)
        if (old[i])
            *find_slot(d, d->spellings.at[old[i] - 1]) = old[i];
    return LP_OK;
}

static bool has_digit(const char *text) {
    while (*text && (*text < '0' || *text > '9'))
        text++;
    return *text;
}

lp_status lp_dictionary_add(lp_context *ctx, lp_arena *arena, lp_arena *scratch,
                            lp_dictionary *dictionary, const char *cell) {
    lp_dictionary *d = dictionary;
    d->lists |= d->filled == TELLING_SPELLINGS && 2 * d->filled > lp_dictionary_rows(d);
    uint32_t fresh = 0, *slot = &fresh;
    if (!d->lists || !has_digit(cell)) {
        if (2 * d->filled >= d->slot_count)
            LP_TRY(grow(ctx, scratch, d));
        slot = find_slot(d, cell);
        d->filled += !*slot;
    }
    if (!*slot) {
        LP_TRY(lp_texts_add(ctx, arena, &d->spellings, cell));
        *slot = (uint32_t)d->spellings.count;
    }
    return lp_buffer_append(ctx, scratch, &d->codes, &(uint32_t){*slot - 1}, sizeof *slot);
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
