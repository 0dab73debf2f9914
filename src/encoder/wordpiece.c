#include "encoder/wordpiece.h"

#include <jansson.h>
#include <string.h>
#include <unicase.h>
#include <unictype.h>
#include <uninorm.h>
#include <unistr.h>
#include <xxhash.h>

enum { UNKNOWN, FIRST, LAST };
static const char *const special_names[LP_SPECIAL_TOKENS] = {"[UNK]", "[CLS]", "[SEP]", "[PAD]",
                                                             "[MASK]"};

/* In characters. A longer word is unknown. */
enum { LONGEST_WORD = 100 };

/* A piece is known by its hash alone, of 63 bits. */
static uint64_t key_of(const void *piece, size_t size, bool continues) {
    return lp_key_of_pair(XXH3_64bits(piece, size), continues);
}

/* Of a piece that is listed twice, the later counts. */
static int32_t find_piece(const lp_wordpiece *w, const void *piece, size_t size, bool continues) {
    int32_t token = lp_lookup_first(&w->pieces, key_of(piece, size, continues));
    while (token != LP_NO_ITEM && w->pieces.next[token] != LP_NO_ITEM)
        token = w->pieces.next[token];
    return token;
}

static lp_status set_piece(lp_context *ctx, const lp_input *file, size_t words, size_t token,
                           const char *piece, size_t size, uint64_t *keys) {
    if (token >= words)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: has more than the %zu pieces of config.json",
                       file->name, words);
    const size_t mark = size > 2 && memcmp(piece, "##", 2) == 0 ? 2 : 0;
    keys[token] = key_of(piece + mark, size - mark, mark);
    return LP_OK;
}

static lp_status parse_lines(lp_context *ctx, const lp_input *file, size_t words, uint64_t *keys) {
    for (size_t at = 0, token = 0; at < file->head_size; token++) {
        const char *line = (const char *)file->head + at;
        const char *end = memchr(line, '\n', file->head_size - at);
        const size_t size = end ? (size_t)(end - line) : file->head_size - at;
        at += size + 1;
        LP_TRY(set_piece(ctx, file, words, token, line, size - (size && line[size - 1] == '\r'),
                         keys));
    }
    return LP_OK;
}

static lp_status parse_json(lp_context *ctx, const lp_input *file, size_t words, uint64_t *keys) {
    json_auto_t *root = json_loadb((const char *)file->head, file->head_size, 0, NULL);
    json_t *pieces = json_object_get(json_object_get(root, "model"), "vocab"), *token;
    const char *piece;
    json_object_foreach(pieces, piece, token) LP_TRY(
        set_piece(ctx, file, words, (size_t)json_integer_value(token), piece, strlen(piece), keys));
    return LP_OK;
}

lp_status lp_wordpiece_parse(lp_context *ctx, lp_arena *arena, const lp_input files[LP_MODEL_FILES],
                             const lp_encoder_config *config, lp_wordpiece *wordpiece) {
    const bool json = files[LP_PIECES_FILE].head;
    const lp_input *file = &files[json ? LP_PIECES_FILE : LP_VOCABULARY_FILE];
    if (!file->head)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: is missing", file->name);
    uint64_t *keys;
    LP_NEW(ctx, arena, keys, config->words);
    LP_TRY((json ? parse_json : parse_lines)(ctx, file, config->words, keys));
    wordpiece->rules = config->rules;
    LP_TRY(lp_lookup_new(ctx, arena, keys, config->words, &wordpiece->pieces));
    for (size_t i = 0; i < LP_SPECIAL_TOKENS; i++) {
        const char *name = special_names[i];
        wordpiece->special[i] = find_piece(wordpiece, name, strlen(name), false);
        if (wordpiece->special[i] == LP_NO_ITEM)
            return LP_FAIL(ctx, LP_BAD_INPUT, "%s: lacks %s, so it is no WordPiece vocabulary",
                           file->name, name);
    }
    return LP_OK;
}

/* ---- Characters ---- */

typedef struct range {
    ucs4_t first, last;
} range;

static bool is_among(ucs4_t c, const range *ranges, size_t count) {
    for (size_t i = 0; i < count && ranges[i].first <= c; i++)
        if (c <= ranges[i].last)
            return true;
    return false;
}

static bool is_chinese(ucs4_t c) {
    static const range blocks[] = {{0x3400, 0x4dbf},   {0x4e00, 0x9fff},   {0xf900, 0xfaff},
                                   {0x20000, 0x2a6df}, {0x2a700, 0x2b81f}, {0x2b920, 0x2ceaf},
                                   {0x2f800, 0x2fa1f}};
    return is_among(c, blocks, LP_COUNT(blocks));
}

/* By the categories of Unicode 8, which Hugging Face's tokenizers still have. Marks and punctuation
 * that came later, up to Unicode 15, are letters there. */
static bool is_in(ucs4_t c, uint32_t categories) {
    static const range later[] = {
        {0x61d, 0x61d},     {0x7fd, 0x7fd},     {0x890, 0x8e2},     {0x9fd, 0x9fe},
        {0xa76, 0xa76},     {0xafa, 0xaff},     {0xb55, 0xb55},     {0xc04, 0xc3c},
        {0xc77, 0xc77},     {0xc84, 0xc84},     {0xd00, 0xd00},     {0xd3b, 0xd3c},
        {0xd81, 0xd81},     {0xeba, 0xeba},     {0xece, 0xece},     {0x180f, 0x1886},
        {0x1abf, 0x1ace},   {0x1b7d, 0x1b7e},   {0x1df6, 0x1dfb},   {0x2e43, 0x2e5d},
        {0xa82c, 0xa82c},   {0xa8c5, 0xa8c5},   {0xa8ff, 0xa8ff},   {0xa9bd, 0xa9bd},
        {0x10d24, 0x10f89}, {0x11070, 0x11074}, {0x110c2, 0x110cd}, {0x111cf, 0x111cf},
        {0x1123e, 0x11241}, {0x1133b, 0x1133b}, {0x11438, 0x1145e}, {0x11660, 0x1166c},
        {0x116b9, 0x116b9}, {0x1182f, 0x11fff}, {0x12ff1, 0x13455}, {0x16e97, 0x16f4f},
        {0x16fe2, 0x16fe4}, {0x1cf00, 0x1cf46}, {0x1e000, 0x1e4ef}, {0x1e944, 0x1e95f}};
    if (c == 0x166d || c == 0x111c9)
        return categories & UC_CATEGORY_MASK_Po;
    if (c == 0x1734 || c == 0x1171e)
        return categories & UC_CATEGORY_MASK_Mn;
    return uc_is_general_category_withtable(c, categories) && !is_among(c, later, LP_COUNT(later));
}

static bool is_dropped(ucs4_t c) {
    return c == 0xfffd ||
           (c != '\t' && c != '\n' && c != '\r' &&
            is_in(c, UC_CATEGORY_MASK_Cc | UC_CATEGORY_MASK_Cf | UC_CATEGORY_MASK_Co));
}

static bool is_punctuation(ucs4_t c) {
    return is_in(c, UC_CATEGORY_MASK_P | (c < 0x80 ? UC_CATEGORY_MASK_S : 0));
}

/* ---- Splitting ---- */

typedef struct splitter {
    const lp_wordpiece *wordpiece;
    int32_t *tokens;
    size_t count, most;
    ucs4_t word[LONGEST_WORD];
    size_t length; /* May be more than the word holds. */
} splitter;

static void add_token(splitter *s, int32_t token) {
    if (s->count < s->most)
        s->tokens[s->count++] = token;
}

/* Returns how many there are: none, unless they make up the whole word. */
static size_t find_pieces(const splitter *s, int32_t *pieces) {
    uint8_t bytes[4 * LONGEST_WORD];
    size_t starts[LONGEST_WORD + 1] = {0}, count = 0;
    for (size_t i = 0; i < s->length; i++)
        starts[i + 1] = starts[i] + (size_t)u8_uctomb(bytes + starts[i], s->word[i], 4);
    for (size_t first = 0, end = s->length; first < s->length;) {
        pieces[count] =
            find_piece(s->wordpiece, bytes + starts[first], starts[end] - starts[first], first > 0);
        if (pieces[count] != LP_NO_ITEM) {
            count++;
            first = end;
            end = s->length;
        } else if (--end == first) {
            return 0;
        }
    }
    return count;
}

static void end_word(splitter *s) {
    if (!s->length)
        return;
    int32_t pieces[LONGEST_WORD];
    const size_t count = s->length <= LONGEST_WORD ? find_pieces(s, pieces) : 0;
    for (size_t i = 0; i < count; i++)
        add_token(s, pieces[i]);
    if (!count)
        add_token(s, s->wordpiece->special[UNKNOWN]);
    s->length = 0;
}

static void add_letter(splitter *s, ucs4_t c) {
    if (s->length++ < LONGEST_WORD)
        s->word[s->length - 1] = c;
}

/* NOLINTNEXTLINE(misc-no-recursion): a character decomposes at most three deep. */
static void add_character(splitter *s, ucs4_t c) {
    const lp_spelling_rules rules = s->wordpiece->rules;
    ucs4_t parts[UC_DECOMPOSITION_MAX_LENGTH];
    const int count = rules.strip_accents ? uc_canonical_decomposition(c, parts) : 0;
    for (int i = 0; i < count; i++)
        add_character(s, parts[i]);
    if (count > 0 || (rules.strip_accents && is_in(c, UC_CATEGORY_MASK_Mn)))
        return;
    const bool space = uc_is_property_white_space(c), alone = is_punctuation(c);
    if (space || alone)
        end_word(s);
    if (!space)
        add_letter(s, rules.lower_case ? uc_tolower(c) : c);
    if (rules.lower_case && c == 0x130) /* The one capital that becomes two: an i and a dot. */
        add_letter(s, 0x307);
    if (alone)
        end_word(s);
}

/* Takes a special token that the text spells out, and returns its length. */
static size_t add_special(splitter *s, const char *text) {
    for (size_t i = 0; *text == '[' && i < LP_SPECIAL_TOKENS; i++)
        if (strncmp(text, special_names[i], strlen(special_names[i])) == 0) {
            end_word(s);
            add_token(s, s->wordpiece->special[i]);
            return strlen(special_names[i]);
        }
    return 0;
}

size_t lp_wordpiece_split(const lp_wordpiece *wordpiece, const char *text, size_t most,
                          int32_t *tokens) {
    splitter s = {.wordpiece = wordpiece, .tokens = tokens, .most = most - 1};
    add_token(&s, wordpiece->special[FIRST]);
    for (const char *end = text + strlen(text); text < end && s.count < s.most;) {
        const size_t special = add_special(&s, text);
        text += special;
        if (special)
            continue;
        ucs4_t c;
        text += u8_mbtouc(&c, (const uint8_t *)text, (size_t)(end - text));
        const bool alone = wordpiece->rules.split_chinese && is_chinese(c);
        if (alone)
            end_word(&s);
        if (!is_dropped(c))
            add_character(&s, c);
        if (alone)
            end_word(&s);
    }
    end_word(&s);
    tokens[s.count] = wordpiece->special[LAST];
    return s.count + 1;
}
