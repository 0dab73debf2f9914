#include "web/keys.h"

#include <ctype.h>
#include <string.h>

static const char all_keys[] = LP_ANSWER_KEYS;

enum { DIGITS = 10 };

/* The key's position, or -1. */
static ptrdiff_t position_of(char key) {
    const char *found = key ? strchr(all_keys, tolower((unsigned char)key)) : NULL;
    return found ? found - all_keys : -1;
}

static bool is_digit_name(const char *name) {
    return isdigit((unsigned char)name[0]) && !name[1];
}

/* Gives a class that has no key the first free one of `wishes`. */
static void grant(lp_keys *keys, const char *name, const char *wishes, bool letters_only) {
    if (lp_keys_find(keys, name))
        return;
    for (; *wishes; wishes++) {
        const ptrdiff_t at = position_of(*wishes);
        if (at >= (letters_only ? DIGITS : 0) && !*keys->names[at]) {
            snprintf(keys->names[at], sizeof keys->names[at], "%s", name);
            return;
        }
    }
}

void lp_keys_update(lp_keys *keys, const lp_classes *classes) {
    keys->exact = classes->exact;
    for (size_t at = 0; at < LP_COUNT(keys->names); at++)
        if (lp_classes_find(classes, keys->names[at]) == LP_NO_CLASS)
            *keys->names[at] = '\0';
    bool numeric = false;
    for (size_t c = 0; c < classes->names.count; c++) {
        const char *name = classes->names.at[c];
        numeric |= isdigit((unsigned char)name[0]) && !name[strspn(name, "0123456789")];
        if (!name[1])
            grant(keys, name, name, false);
    }
    for (size_t c = 0; c < classes->names.count; c++) {
        const char *name = classes->names.at[c];
        if (!numeric && name[1])
            grant(keys, name, "1234567890", false);
        grant(keys, name, name, true);
        grant(keys, name, all_keys, true);
    }
    keys->digits_taken_for_names = false;
    for (size_t at = 0; at < DIGITS; at++)
        keys->digits_taken_for_names |= *keys->names[at] && !is_digit_name(keys->names[at]);
}

const char *lp_keys_label(const lp_keys *keys, char key) {
    static const char *const digits[DIGITS] = {"1", "2", "3", "4", "5", "6", "7", "8", "9", "0"};
    const ptrdiff_t at = position_of(key);
    if (at >= 0 && *keys->names[at])
        return keys->names[at];
    return at >= 0 && at < DIGITS && !keys->digits_taken_for_names ? digits[at] : NULL;
}

char lp_keys_find(const lp_keys *keys, const char *name) {
    for (size_t at = 0; at < LP_COUNT(keys->names); at++)
        if (*keys->names[at] &&
            lp_classes_agree(&(lp_classes){.exact = keys->exact}, keys->names[at], name))
            return all_keys[at];
    return 0;
}
