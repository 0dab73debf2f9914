#include "io/parts.h"

#include "base/ascii.h"
#include "base/files/names.h"

#include <stdio.h>
#include <string.h>

typedef enum content { UNSAID, VALUES, LABELS, NEITHER } content;

static const struct word {
    const char *pattern;
    lp_part part;
    content content;
} words[] = {
    {"train|training", LP_POOL},
    {"test|testing|t10k", LP_TEST},
    {"val|valid|validation", LP_VALIDATION},
    {"x|image|images|img|imgs|feature|features|embeddings|inputs|idx[34]", LP_NO_PART, VALUES},
    {"y|label|labels|target|targets|class|classes|idx1", LP_NO_PART, LABELS},
    {"name|names|id|ids|submission|mapping|answers|readme", LP_NO_PART, NEITHER},
    {"data|set|idx|idx2|ubyte|byte|short|int|float|double|csv|tsv|txt|np[yz]|gz"},
};

typedef struct meaning {
    lp_part part;
    content content;
    bool plain; /* It has no other words. */
} meaning;

static const struct word *find_word(const char *text) {
    for (size_t i = 0; i < LP_COUNT(words); i++)
        if (lp_name_fits(text, words[i].pattern))
            return &words[i];
    return NULL;
}

lp_part lp_part_called(const char *name) {
    const struct word *word = find_word(name);
    return word ? word->part : LP_NO_PART;
}

/* A word ends at a sign, or where a capital follows a small letter. */
static size_t word_length(const char *text) {
    size_t length = 0;
    for (bool after_small = false;; length++) {
        const char c = text[length];
        const bool small = c >= 'a' && c <= 'z', capital = c >= 'A' && c <= 'Z';
        if (capital ? after_small : !small && (c < '0' || c > '9'))
            return length;
        after_small = small;
    }
}

static meaning understand(const char *name) {
    meaning m = {.plain = true};
    for (size_t length; *name; name += lp_max(length, 1)) {
        char text[16];
        length = word_length(name);
        snprintf(text, sizeof text, "%.*s", (int)length, name);
        const struct word *word = find_word(text);
        m.plain &= word || !length;
        m.part = word && word->part ? word->part : m.part;
        m.content = word && word->content > m.content ? word->content : m.content;
    }
    return m;
}

bool lp_names_pool(const char *name) {
    return understand(name).part == LP_POOL;
}

/* A download beside its unpacked copy, in whose name some programs turn a dash into a point. */
static bool are_copies(const char *a, const char *b) {
    for (; *a && (*a == *b || (*b && strchr("-.", *a) && strchr("-.", *b))); a++)
        b++;
    return (!*a || lp_strcasecmp(a, ".gz") == 0) && (!*b || lp_strcasecmp(b, ".gz") == 0);
}

static lp_status choose(lp_context *ctx, const char *place, const lp_texts *names, lp_part part,
                        bool labels, const char **chosen) {
    const char *leader = "", *rival = NULL;
    int best = -1;
    for (size_t i = 0; i < names->count; i++) {
        const char *name = names->at[i];
        const meaning m = understand(name);
        const int rank = 2 * (m.content != UNSAID) + m.plain;
        if (m.part != part || m.content == NEITHER || (m.content == LABELS) != labels ||
            rank < best)
            continue;
        if (rank == best && !are_copies(name, leader))
            rival = name;
        else if (rank > best || strlen(name) < strlen(leader))
            leader = name;
        rival = rank > best ? NULL : rival;
        best = rank;
    }
    *chosen = best < 0 ? NULL : leader;
    if (rival)
        return LP_FAIL(ctx, LP_BAD_INPUT,
                       "%s: both %s and %s could be the %s%s; keep one there, or give them apart "
                       "as DATA, `labels` and `test`",
                       place, leader, rival, part > LP_POOL ? "test set" : "pool",
                       labels ? "'s labels" : "");
    return LP_OK;
}

static lp_status choose_part(lp_context *ctx, const char *place, const lp_texts *names,
                             lp_part part, lp_part_names *chosen) {
    LP_TRY(choose(ctx, place, names, part, false, &chosen->values));
    LP_TRY(choose(ctx, place, names, part, true, &chosen->labels));
    if (part != LP_NO_PART && chosen->labels && !chosen->values)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: holds %s, but the rows that they label are missing",
                       place, chosen->labels);
    return LP_OK;
}

lp_status lp_parts_choose(lp_context *ctx, const char *place, const lp_texts *names,
                          lp_part_names *pool, lp_part_names *test) {
    LP_TRY(choose_part(ctx, place, names, LP_POOL, pool));
    if (!pool->values)
        LP_TRY(choose_part(ctx, place, names, LP_NO_PART, pool));
    LP_TRY(choose_part(ctx, place, names, LP_TEST, test));
    if (!test->values)
        LP_TRY(choose_part(ctx, place, names, LP_VALIDATION, test));
    if (!pool->values) {
        *pool = *test;
        *test = (lp_part_names){0};
    }
    return LP_OK;
}
