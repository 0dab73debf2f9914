/* The terms of a text, in any script: its words, pairs of them, and runs of three and four letters.
 * Case and Unicode form do not count. Only a hash of each is kept, which saved models rely on. */
#pragma once

#include "base/memory.h"

enum {
    LP_TERMS = 1 << 21,     /* All are below this. Those of words are even, those of letters odd. */
    LP_LONGEST_TEXT = 16384 /* Bytes; the rest is not read. */
};

/* Appends an int32_t for each term, as often as it occurs. */
lp_status lp_terms_append(lp_context *ctx, lp_arena *arena, const char *text, lp_buffer *terms);
