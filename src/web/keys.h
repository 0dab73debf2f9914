/* Which key answers which class; the page and the terminal share it. Only digits are keys, so that
 * a name can always be typed, and a digit is none while it begins a longer name. */
#pragma once

#include "answers/slots.h"

/* All zero has none. */
typedef struct lp_keys {
    const char *labels[LP_DIGIT_SLOTS]; /* By slot; they live as long as the slots. */
} lp_keys;

/* While all classes are digits, a free digit answers itself. */
lp_keys lp_keys_of(const lp_slots *slots);

/* What the key answers, or NULL. */
const char *lp_keys_label(const lp_keys *keys, int key);
/* The key of the class in a slot, or 0. */
char lp_keys_find(const lp_keys *keys, size_t slot);
