#include "dataset/classes.h"

#include <stdlib.h>
#include <string.h>
#include <unicase.h>
#include <unistr.h>

/* Folding can make a text three times as long. */
typedef char label_key[3 * LP_LONGEST_LABEL + 1];

static const char spaces[] = " \t\r\n", no_break_space[] = "\u00a0";

static const char *skip_spaces(const char *text) {
    while (text += strspn(text, spaces), strncmp(text, no_break_space, 2) == 0)
        text += 2;
    return text;
}

bool lp_label_is_blank(const char *label) {
    return !label || !*skip_spaces(label);
}

/* Composed accents, in small letters or as they are. Returns the length. */
static size_t fold(const char *text, bool lower, label_key key) {
    const size_t size = strnlen(text, LP_LONGEST_LABEL);
    size_t length = sizeof(label_key) - 1, plain = 0;
    for (; plain < size && text[plain] > 0; plain++)
        key[plain] = (char)(lower ? uc_tolower((ucs4_t)text[plain]) : (ucs4_t)text[plain]);
    if (plain == size)
        return size;
    const uint8_t *bytes = (const uint8_t *)text;
    uint8_t *folded = lower ? u8_tolower(bytes, size, NULL, UNINORM_NFC, (uint8_t *)key, &length)
                            : u8_normalize(UNINORM_NFC, bytes, size, (uint8_t *)key, &length);
    if (folded == (uint8_t *)key)
        return length;
    free(folded);
    memcpy(key, text, size);
    return size;
}

/* Returns the number of characters. */
static size_t trim_and_fold(const char *label, bool lower, label_key key) {
    const size_t folded = fold(skip_spaces(label), lower, key);
    size_t length = 0;
    for (size_t at = 0; at < folded; at++) {
        const bool wide_space = at + 1 < folded && memcmp(key + at, no_break_space, 2) == 0;
        key[length++] = (char)(wide_space ? ' ' : key[at]);
        at += wide_space;
    }
    while (length && strchr(spaces, key[length - 1]))
        length--;
    key[length] = '\0';
    return u8_mbsnlen((const uint8_t *)key, length);
}

static void make_key(const char *label, label_key key) {
    if (trim_and_fold(label, true, key) == 1)
        trim_and_fold(label, false, key);

    /* Only whole numbers lose their zeros: 1.1 and 1.10 may be two sections, 7 and 007 two codes.
     */
    char *digits = key + (*key == '-'), *point = digits + strspn(digits, "0123456789");
    if (point > digits && *point == '.' && !point[1 + strspn(point + 1, "0")])
        *point = '\0';
}

bool lp_classes_agree(const lp_classes *classes, const char *a, const char *b) {
    if (classes->exact)
        return strcmp(a, b) == 0;
    label_key first, second;
    make_key(a, first);
    make_key(b, second);
    return strcmp(first, second) == 0;
}

/* The class of this spelling, or else one with this key, or else LP_NO_CLASS. `place` is where the
 * spelling belongs in the order. */
static int32_t search(const lp_classes *classes, const char *label, const char *key,
                      size_t *place) {
    int32_t like = LP_NO_CLASS;
    size_t low = 0, high = classes->keys.count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        const int32_t class = lp_classes_at(classes, middle);
        int side = strverscmp(key, classes->keys.at[class]);
        if (side == 0) {
            like = class;
            side = strcmp(label, classes->names.at[class]);
        }
        if (side == 0)
            return class;
        if (side < 0)
            high = middle;
        else
            low = middle + 1;
    }
    *place = low;
    return like;
}

int32_t lp_classes_find(const lp_classes *classes, const char *label) {
    label_key key;
    size_t place;
    make_key(label, key);
    return search(classes, label, key, &place);
}

static lp_status add(lp_context *ctx, lp_arena *arena, lp_classes *classes, const char *label,
                     bool exact, int32_t *number) {
    *number = LP_NO_CLASS;
    if (lp_label_is_blank(label))
        return LP_OK;
    if (strlen(label) > LP_LONGEST_LABEL)
        return LP_FAIL(ctx, LP_BAD_INPUT, "a label is longer than %d bytes", LP_LONGEST_LABEL);
    label_key key;
    size_t place = 0;
    make_key(label, key);
    *number = search(classes, label, key, &place);
    if (*number != LP_NO_CLASS && (!exact || strcmp(label, classes->names.at[*number]) == 0))
        return LP_OK;
    classes->exact |= *number != LP_NO_CLASS;

    const size_t count = classes->names.count;
    if (count == LP_MOST_CLASSES)
        return LP_FAIL(ctx, LP_BAD_INPUT, "there are more than %d classes", LP_MOST_CLASSES);
    if (!lp_is_utf8(label))
        return LP_FAIL(ctx, LP_BAD_INPUT, "a label is not UTF-8 text; save the file as UTF-8");
    *number = (int32_t)count;
    LP_TRY(lp_buffer_append(ctx, arena, &classes->order, number, sizeof *number));
    int32_t *order = classes->order.data;
    memmove(order + place + 1, order + place, (count - place) * sizeof *order);
    order[place] = *number;
    LP_TRY(lp_texts_add(ctx, arena, &classes->names, label));
    return lp_texts_add(ctx, arena, &classes->keys, key);
}

lp_status lp_classes_add(lp_context *ctx, lp_arena *arena, lp_classes *classes, const char *label,
                         int32_t *number) {
    return add(ctx, arena, classes, label, classes->exact, number);
}

lp_status lp_classes_add_exact(lp_context *ctx, lp_arena *arena, lp_classes *classes,
                               const char *label, int32_t *number) {
    return add(ctx, arena, classes, label, true, number);
}

lp_status lp_classes_add_sorted(lp_context *ctx, lp_arena *arena, lp_classes *to,
                                const lp_classes *from) {
    to->exact |= from->exact;
    int32_t number;
    for (size_t i = 0; i < from->names.count; i++)
        LP_TRY(lp_classes_add(ctx, arena, to, from->names.at[lp_classes_at(from, i)], &number));
    return LP_OK;
}
