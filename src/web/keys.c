#include "web/keys.h"

#include <string.h>

static const char digits[] = LP_SLOT_DIGITS;

/* Counted from 0; -1 for any other key. */
static ptrdiff_t place_of(int key) {
    const char *found = key > 0 ? strchr(digits, key) : NULL;
    return found ? found - digits : -1;
}

lp_keys lp_keys_of(const lp_slots *slots) {
    const lp_texts *names = &slots->classes.names;
    lp_keys keys = {{"1", "2", "3", "4", "5", "6", "7", "8", "9", "0"}};
    for (size_t c = 0; c < names->count; c++)
        if (place_of(*names->at[c]) < 0 || names->at[c][1])
            keys = (lp_keys){0};
    for (size_t c = 0; c < names->count; c++)
        if (slots->of_class[c] <= LP_DIGIT_SLOTS)
            keys.labels[slots->of_class[c] - 1] = names->at[c];
    for (size_t c = 0; c < names->count; c++) {
        const ptrdiff_t place = place_of(*names->at[c]);
        if (place >= 0 && (names->at[c][1] || keys.labels[place] != names->at[c]))
            keys.labels[place] = NULL;
    }
    return keys;
}

const char *lp_keys_label(const lp_keys *keys, int key) {
    return place_of(key) < 0 ? NULL : keys->labels[place_of(key)];
}

char lp_keys_find(const lp_keys *keys, size_t slot) {
    if (slot > LP_DIGIT_SLOTS || !keys->labels[slot - 1])
        return 0;
    return digits[slot - 1];
}
