/* What stands between the cells of a CSV file. */
#pragma once

#include <stddef.h>

/* Judges by the file's first lines. */
char lp_find_separator(const char *text, size_t size);
