/* Text inside HTML and SVG. */
#pragma once

#include <stddef.h>
#include <stdio.h>

/* Writes text so that it stays text, in an element or in a quoted attribute. */
void lp_escape(FILE *stream, const char *text);
/* The same, cut with an ellipsis to at most `most` characters. */
void lp_escape_cut(FILE *stream, const char *text, size_t most);
/* How many characters UTF-8 text has. */
size_t lp_characters(const char *text);
/* A generous guess at the pixels that its first `most` characters take in a font of 12 pixels. */
double lp_text_width(const char *text, size_t most);
