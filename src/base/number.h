/* Numbers written as text, with a point whatever the locale. */
#pragma once

#include <stdbool.h>

/* Whether all of `text` is one finite decimal number. */
bool lp_parse_number(const char *text, double *value);

/* Whether it is one to nine digits, as a pixel is: the quick case of lp_parse_number. */
static inline bool lp_parse_digits(const char *text, double *value) {
    unsigned whole = 0;
    const char *next = text;
    while (*next >= '0' && *next <= '9')
        whole = 10 * whole + (unsigned)(*next++ - '0');
    *value = whole;
    return !*next && next > text && next - text <= 9;
}

typedef struct lp_number_text {
    char text[32];
} lp_number_text;

/* To at most `digits` significant digits. */
lp_number_text lp_write_number(double value, int digits);
