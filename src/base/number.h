/* Numbers written as text, with a point whatever the locale. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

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

/* A float of 16 bits. */
static inline double lp_from_half(uint16_t bits) {
    const int exponent = bits >> 10 & 31, fraction = bits & 1023;
    const double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                        : exponent     ? (double)(1024 + fraction) * (1 << exponent) * 0x1p-25
                                       : fraction * 0x1p-24;
    return bits >> 15 ? -size : size;
}

typedef struct lp_number_text {
    char text[32];
} lp_number_text;

/* To at most `digits` significant digits. */
lp_number_text lp_write_number(double value, int digits);
/* Roughly, as "40 s", "12 min" or "3.5 h". */
lp_number_text lp_write_duration(double seconds);
