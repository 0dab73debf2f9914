#include "dataset/classes.h"

#include <stdlib.h>
#include <string.h>
#include <unicase.h>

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

/* Small letters and composed accents. Returns the length. */
static size_t fold(const char *text, label_key key) {
    const size_t size = strnlen(text, LP_LONGEST_LABEL);
    size_t length = sizeof(label_key) - 1, plain = 0;
    for (; plain < size && text[plain] > 0; plain++)
        key[plain] = (char)uc_tolower((ucs4_t)text[plain]);
    if (plain == size)
        return size;
    uint8_t *folded =
        u8_tolower((const uint8_t *)text, size, NULL, UNINORM_NFC, (uint8_t *)key, &length);
    if (folded == (uint8_t *)key)
        return length;
    free(folded);
    memcpy(key, text, size);
    return size;
}

static void make_key(const char *label, label_key key) {
    const size_t folded = fold(skip_spaces(label), key);
    size_t length = 0;
    for (size_t at = 0; at < folded; at++) {
        const bool wide_space = at + 1 < folded && memcmp(key + at, no_break_space, 2) == 0;
        key[length++] = (char)(wide_space ? ' ' : key[at]);
        at += wide_space;
    }
    while (length && strchr(spaces, key[length - 1]))
        length--;
    key[length] = '\0';

    /* Only whole numbers lose their zeros: 1.1 and 1.10 may be two sections, 7 and 007 two codes.
     */
    char *digits = key + (*key == '-'), *point = digits + strspn(digits, "0123456789");
    if (point > digits && *point == '.' && !point[1 + strspn(point + 1, "0")])
        *point = '\0';
}

bool lp_labels_agree(const char *a, const char *b) {
    label_key first, second;
    make_key(a, first);
    make_key(b, second);
    return strcmp(first, second) == 0;
}

/* The class with this key, or LP_NO_CLASS and the place in `order` where it belongs. */
static int32_t search(const lp_classes *classes, const char *key, size_t *place) {
    const int32_t *order = classes->order.data;
    size_t low = 0, high = classes->keys.count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        const int side = strverscmp(key, classes->keys.at[order[middle]]);
        if (side == 0)
            return order[middle];
        if (side < 0)
            high = middle;
        else
            low = middle + 1;
    }
    *place = low;
    return LP_NO_CLASS;
}

int32_t lp_classes_find(const lp_classes *classes, const char *label) {
    label_key key;
    size_t place;
    make_key(label, key);
    return search(classes, key, &place);
}

lp_status lp_classes_add(lp_context *ctx, lp_arena *arena, lp_classes *classes, const char *label,
                         int32_t *number) {
    *number = LP_NO_CLASS;
    if (lp_label_is_blank(label))
        return LP_OK;
    if (strlen(label) > LP_LONGEST_LABEL)
        return LP_FAIL(ctx, LP_BAD_INPUT, "a label is longer than %d bytes", LP_LONGEST_LABEL);
    label_key key;
    size_t place = 0;
    make_key(label, key);
    *number = search(classes, key, &place);
    if (*number != LP_NO_CLASS)
        return LP_OK;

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

lp_status lp_classes_add_sorted(lp_context *ctx, lp_arena *arena, lp_classes *to,
                                const lp_classes *from) {
    const int32_t *order = from->order.data;
    int32_t number;
    for (size_t i = 0; i < from->names.count; i++)
        LP_TRY(lp_classes_add(ctx, arena, to, from->names.at[order[i]], &number));
    return LP_OK;
}
