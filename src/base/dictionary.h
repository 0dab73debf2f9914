/* A column's cells, with each spelling kept once, so that it is also judged only once. */
#pragma once

#include "base/texts.h"

/* All zero is empty. */
typedef struct lp_dictionary {
    lp_texts spellings;
    lp_buffer codes; /* The number of each row's spelling. */
    uint32_t *slots; /* A hash table of those numbers plus one; at most half full. */
    size_t slot_count, filled;
    /* Each cell with a digit counts as a new spelling, which is faster where few repeat. Sets
     * itself once tens of thousands of cells have mostly differed, as ids do. */
    bool lists;
} lp_dictionary;

/* Adds the next row's cell. The spellings go to `arena`, and the rest to `scratch`. */
lp_status lp_dictionary_add(lp_context *ctx, lp_arena *arena, lp_arena *scratch,
                            lp_dictionary *dictionary, const char *cell);

static inline size_t lp_dictionary_rows(const lp_dictionary *dictionary) {
    return dictionary->codes.size / sizeof(uint32_t);
}

static inline size_t lp_dictionary_code(const lp_dictionary *dictionary, size_t row) {
    return ((const uint32_t *)dictionary->codes.data)[row];
}

/* Each row's spelling. `arena` must be the one that holds those. */
lp_status lp_dictionary_cells(lp_context *ctx, lp_arena *arena, const lp_dictionary *dictionary,
                              const char ***cells);
/* The first row with the spelling of this number. */
size_t lp_dictionary_find_row(const lp_dictionary *dictionary, size_t code);
