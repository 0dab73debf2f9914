/* Numbers written as text. */
#pragma once

#include <stdbool.h>

/* Whether all of `text` is one finite decimal number, with a point whatever the locale. */
bool lp_parse_number(const char *text, double *value);
