/* Which key answers which class; the page and the terminal share it. A class that is one letter or
 * digit has that key. Others get the digits in turn, which leaves the letters free for typing new
 * names, unless digits are classes themselves. A class keeps its key while any answer names it. */
#pragma once

#include "answers/answers.h"

#define LP_ANSWER_KEYS "1234567890abcdefghijklmnopqrstuvwxyz"

/* All zero has no classes. */
typedef struct lp_keys {
    char names[sizeof LP_ANSWER_KEYS - 1][LP_LONGEST_LABEL + 1]; /* Empty for a free key. */
    bool digits_taken_for_names;
    bool exact; /* As the classes are. */
} lp_keys;

/* `classes` are all those that the answers name now. */
void lp_keys_update(lp_keys *keys, const lp_classes *classes);

/* What the key answers, or NULL. A free digit answers itself, until digits stand for names. */
const char *lp_keys_label(const lp_keys *keys, char key);
/* The key of a class, or 0. */
char lp_keys_find(const lp_keys *keys, const char *name);
