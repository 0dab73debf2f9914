#include "base/number.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

bool lp_parse_number(const char *text, double *value) {
    /* Short whole numbers, which is what pixels are, take a third of strtod's time this way. */
    unsigned whole = 0;
    const char *next = text;
    while (*next >= '0' && *next <= '9' && next - text < 9)
        whole = 10 * whole + (unsigned)(*next++ - '0');
    if (!*next) {
        *value = whole;
        return next > text;
    }
    /* strtod would also take hexadecimal, "nan" and "infinity". */
    if (next[strspn(next, "0123456789+-.eE")])
        return false;
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    char *end;
    *value = strtod_l(text, &end, plain);
    freelocale(plain);
    return !*end && isfinite(*value);
}
