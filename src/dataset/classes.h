/* The distinct labels of a job. Spellings that differ only in letter case, the encoding of accents,
 * outer spaces or the zeros of a number (`3` and `3.0`) are one class, which keeps the first
 * spelling that it met. A single letter keeps its case. */
#pragma once

#include "base/texts.h"

enum { LP_MOST_CLASSES = 10000, LP_LONGEST_LABEL = 255, LP_NO_CLASS = -1 };

/* All zero is empty. */
typedef struct lp_classes {
    lp_texts names;
    lp_texts keys;
    lp_buffer order; /* Class numbers, sorted by key and then by name. */
    /* Each spelling is a class of its own. Classes of answers take this over from their data's. */
    bool exact;
} lp_classes;

/* The class of `label`, which is added if it is new. A blank label has LP_NO_CLASS. */
lp_status lp_classes_add(lp_context *ctx, lp_arena *arena, lp_classes *classes, const char *label,
                         int32_t *number);
/* The same, but never merges. If that keeps two like spellings apart, the classes become exact. */
lp_status lp_classes_add_exact(lp_context *ctx, lp_arena *arena, lp_classes *classes,
                               const char *label, int32_t *number);
/* The class of this very spelling, or else of a like one, or else LP_NO_CLASS. */
int32_t lp_classes_find(const lp_classes *classes, const char *label);
/* Adds every class of `from` to `to`, in natural order: 2 before 10. */
lp_status lp_classes_add_sorted(lp_context *ctx, lp_arena *arena, lp_classes *to,
                                const lp_classes *from);

/* The class at this place in natural order. */
static inline int32_t lp_classes_at(const lp_classes *classes, size_t place) {
    return ((const int32_t *)classes->order.data)[place];
}

/* Whether two labels would be one of these classes. */
bool lp_classes_agree(const lp_classes *classes, const char *a, const char *b);

bool lp_label_is_blank(const char *label);
