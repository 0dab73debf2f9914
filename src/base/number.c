#include "base/number.h"

#include <locale.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_DIGITS = 19, EXACT_POWERS = 22 };

static const char *take_digits(const char *next, uint64_t *number) {
    while (*next >= '0' && *next <= '9')
        *number = 10 * *number + (uint64_t)(*next++ - '0');
    return next;
}

/* digits x 10^power, rounded once and so exactly as strtod rounds it, or false. */
static bool scale(uint64_t digits, long power, double *value) {
    static const double tens[EXACT_POWERS + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                  1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                  1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    /* Clinger, "How to read floating point numbers accurately", 1990: both operands are exact. */
    if (digits >> 53 == 0 && labs(power) <= EXACT_POWERS) {
        *value = power < 0 ? (double)digits / tens[-power] : (double)digits * tens[power];
        return true;
    }
#ifdef __SIZEOF_INT128__
    /* A double written in full has too many digits for that. The quotient here has 64 bits or
     * more, and its last one stands for any remainder. */
    if (digits && power <= 0 && -power <= EXACT_POWERS) {
        const uint64_t fives = (uint64_t)(int64_t)(tens[-power] / (1 << -power));
        const int shift = 64 + __builtin_clzll(digits);
        const unsigned __int128 wide = (unsigned __int128)digits << shift, quotient = wide / fives;
        *value = ldexp((double)(quotient | (quotient * fives != wide)), (int)power - shift);
        return true;
    }
#endif
    return false;
}

bool lp_parse_number(const char *text, double *value) {
    uint64_t digits = 0, exponent = 0;
    const char *start = text + (*text == '-' || *text == '+');
    const char *point = take_digits(start, &digits);
    const char *next = *point == '.' ? take_digits(point + 1, &digits) : point;
    long count = next - start - (*point == '.'), power = *point == '.' ? point + 1 - next : 0;
    if (count == 0)
        return false;
    for (; count > MOST_DIGITS && (*start == '0' || *start == '.'); start++)
        count -= *start == '0';
    bool quick = count <= MOST_DIGITS;
    if (*next == 'e' || *next == 'E') {
        const char *sign = next + 1, *first = sign + (*sign == '-' || *sign == '+');
        next = take_digits(first, &exponent);
        if (next == first)
            return false;
        quick &= next - first <= 3;
        if (quick)
            power += *sign == '-' ? -(long)exponent : (long)exponent;
    }
    if (*next)
        return false;
    /* strtod takes several times as long. */
    if (quick && scale(digits, power, value)) {
        *value = *text == '-' ? -*value : *value;
        return true;
    }
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    *value = strtod_l(text, NULL, plain);
    freelocale(plain);
    return isfinite(*value);
}

lp_number_text lp_write_number(double value, int digits) {
    lp_number_text number;
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), usual = uselocale(plain);
    snprintf(number.text, sizeof number.text, "%.*g", digits, value + 0.0); /* -0 is 0. */
    uselocale(usual);
    freelocale(plain);
    return number;
}

lp_number_text lp_write_duration(double seconds) {
    lp_number_text duration;
    const long minutes = lround(seconds / 60), tenths = lround(seconds / 360);
    if (minutes < 2)
        snprintf(duration.text, sizeof duration.text, "%ld s", lround(ceil(seconds)));
    else if (minutes < 100)
        snprintf(duration.text, sizeof duration.text, "%ld min", minutes);
    else
        snprintf(duration.text, sizeof duration.text, "%ld.%ld h", tenths / 10, tenths % 10);
    return duration;
}
