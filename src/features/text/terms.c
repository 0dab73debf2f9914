#include "features/text/terms.h"

#include <stdlib.h>
#include <string.h>
#include <unicase.h>
#include <unictype.h>
#include <unistr.h>

enum { EDGE = ' ', MOST_TERMS_A_BYTE = 6 };
enum { OF_WORDS, OF_LETTERS };

typedef struct reader {
    int32_t *out;
    uint64_t word, last_word; /* Hashes; `word` is 0 between words. */
    ucs4_t recent[3]; /* The letters before this one, the latest first; 0 beyond the edge. */
} reader;

static uint64_t mix(uint64_t hash, uint64_t value) {
    hash = (hash + value + 1) * 0x9e3779b97f4a7c15;
    return (hash ^ hash >> 29) | 1;
}

static void emit(reader *r, uint64_t hash, int kind) {
    *r->out++ = (int32_t)(hash * 0xbf58476d1ce4e5b9 >> 44) * 2 + kind;
}

/* The runs that end with this letter. */
static void add_runs(reader *r, ucs4_t letter) {
    const uint64_t three = mix(mix(mix(0, letter), r->recent[0]), r->recent[1]);
    if (r->recent[1])
        emit(r, three, OF_LETTERS);
    if (r->recent[2])
        emit(r, mix(three, r->recent[2]), OF_LETTERS);
    r->recent[2] = r->recent[1];
    r->recent[1] = r->recent[0];
    r->recent[0] = letter;
}

/* The first word pairs with the start of the text. */
static void add_word(reader *r, uint64_t word) {
    emit(r, word, OF_WORDS);
    emit(r, mix(mix(r->last_word, 0), word), OF_WORDS);
    r->last_word = word;
}

static void add_letter(reader *r, ucs4_t letter) {
    if (!r->word) {
        r->recent[0] = EDGE;
        r->recent[1] = r->recent[2] = 0;
    }
    r->word = mix(r->word, letter);
    add_runs(r, letter);
}

static void end_word(reader *r) {
    if (!r->word)
        return;
    add_runs(r, EDGE);
    add_word(r, r->word);
    r->word = 0;
}

/* Chinese and Japanese have no spaces, so each of their characters is a word. So is a symbol, such
 * as an emoji or a currency's, and a mark that asks or exclaims. */
static bool stands_alone(ucs4_t c) {
    enum { KANA = 0x3040, KANA_END = 0x3100 };
    if (c < 0x80)
        return c == '?' || c == '!' || c == '$' || c == '%';
    return uc_is_property_ideographic(c) || (c >= KANA && c < KANA_END) ||
           uc_is_general_category_withtable(c, UC_CATEGORY_MASK_So | UC_CATEGORY_MASK_Sc);
}

static bool is_letter(ucs4_t c) {
    if (c < 0x80)
        return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9');
    return uc_is_general_category_withtable(c, UC_CATEGORY_MASK_L | UC_CATEGORY_MASK_M |
                                                   UC_CATEGORY_MASK_N);
}

static lp_status append_folded(lp_context *ctx, lp_arena *arena, const uint8_t *text, size_t size,
                               lp_buffer *terms) {
    LP_TRY(lp_buffer_reserve(ctx, arena, terms, (size + 1) * MOST_TERMS_A_BYTE * sizeof(int32_t)));
    reader r = {.out = (int32_t *)terms->data + terms->size / sizeof(int32_t)};
    for (size_t at = 0; at < size;) {
        ucs4_t c = text[at];
        at += c < 0x80 ? 1 : (size_t)u8_mbtouc(&c, text + at, size - at);
        c += c >= 'A' && c <= 'Z' ? 'a' - 'A' : 0;
        const bool alone = stands_alone(c);
        if (!alone && is_letter(c))
            add_letter(&r, c);
        else
            end_word(&r);
        if (alone)
            add_word(&r, mix(0, c));
    }
    end_word(&r);
    terms->size = (size_t)((char *)r.out - (char *)terms->data);
    return LP_OK;
}

lp_status lp_terms_append(lp_context *ctx, lp_arena *arena, const char *text, lp_buffer *terms) {
    const uint8_t *bytes = (const uint8_t *)text;
    size_t size = strnlen(text, LP_LONGEST_TEXT);
    uint8_t all = 0;
    for (size_t at = 0; at < size; at++)
        all |= bytes[at];
    if (all < 0x80)
        return append_folded(ctx, arena, bytes, size, terms);
    uint8_t *folded = u8_casefold(bytes, size, NULL, UNINORM_NFKC, NULL, &size);
    if (!folded)
        return LP_FAIL(ctx, LP_NO_MEMORY, "out of memory");
    const lp_status status = append_folded(ctx, arena, folded, size, terms);
    free(folded);
    return status;
}
