/* What stands between the cells of a CSV file. */
#pragma once

#include <stddef.h>

/* Judges by the file's first lines. */
char lp_find_separator(const char *text, size_t size);

/* Where the next quoted cell opens, from `start` on, or `size`. A quotation mark opens one only at
 * the start of a line, or behind one of the separators. */
size_t lp_find_quoted(const char *text, size_t size, size_t start, const char *separators);
/* Past the mark that closes it, or `size`. */
size_t lp_skip_quoted(const char *text, size_t size, size_t open);
