/* Comparisons that ignore the case of ASCII letters, whatever the host's locale. In a Turkish one,
 * strcasecmp tells "ID" from "id". */
#pragma once

#include <stddef.h>
#include <stdint.h>

static inline int lp_ascii_lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : (unsigned char)letter;
}

static inline int lp_strncasecmp(const char *a, const char *b, size_t most) {
    for (size_t i = 0; i < most; i++)
        if (!a[i] || lp_ascii_lower(a[i]) != lp_ascii_lower(b[i]))
            return lp_ascii_lower(a[i]) - lp_ascii_lower(b[i]);
    return 0;
}

static inline int lp_strcasecmp(const char *a, const char *b) {
    return lp_strncasecmp(a, b, SIZE_MAX);
}
