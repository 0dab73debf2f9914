#include "neighbours/duplicates.h"

#include <string.h>

static uint32_t hash_bytes(const uint8_t *bytes, size_t size) {
    uint64_t hash = 0;
    for (size_t at = 0; at < size; at += sizeof hash) {
        uint64_t word = 0;
        if (at + sizeof word <= size)
            memcpy(&word, bytes + at, sizeof word);
        else
            memcpy(&word, bytes + at, size - at);
        hash = (hash ^ hash >> 29 ^ word) * 0x9e3779b97f4a7c15;
    }
    return (uint32_t)(hash >> 32);
}

lp_status lp_find_duplicates(lp_context *ctx, lp_arena *arena, const lp_matrix *x,
                             int32_t **first_of, lp_rows *distinct) {
    const size_t size = lp_row_size(x), slots = 2 * x->rows;
    LP_SCRATCH(scratch);
    uint32_t *hashes;
    int32_t *table, *firsts; /* The table holds a row plus 1, or 0 where it is free. */
    LP_NEW(ctx, &scratch, hashes, x->rows);
    LP_NEW(ctx, &scratch, table, slots);
    LP_NEW(ctx, arena, firsts, x->rows);
    LP_NEW(ctx, arena, *first_of, x->rows);
#pragma omp parallel for num_threads(ctx->threads) if (x->rows > 4096)
    for (size_t row = 0; row < x->rows; row++)
        hashes[row] = hash_bytes(lp_row(x, row), size);
    *distinct = (lp_rows){*x, firsts, 0};
    for (size_t row = 0; row < x->rows; row++) {
        size_t slot = hashes[row] * slots >> 32;
        while (table[slot] &&
               (hashes[table[slot] - 1] != hashes[row] ||
                memcmp(lp_row(x, (size_t)table[slot] - 1), lp_row(x, row), size) != 0))
            slot = slot + 1 == slots ? 0 : slot + 1;
        if (!table[slot]) {
            table[slot] = (int32_t)row + 1;
            firsts[distinct->count++] = (int32_t)row;
        }
        (*first_of)[row] = table[slot] - 1;
    }
    return LP_OK;
}
