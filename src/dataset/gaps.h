/* The words that stand for a missing value or label. */
#pragma once

#include <stdbool.h>

/* Among words, `None` or `Na` may well be meant; among numbers they cannot be. */
bool lp_is_gap(const char *text, bool among_numbers);
