/* Tables of text, written for a page, a terminal or a paper. */
#pragma once

#include "base/texts.h"

#include <stdio.h>

/* Cells are added row by row; the first row is the header. */
typedef struct lp_table {
    lp_arena *arena;
    size_t columns;
    size_t text_columns; /* The first so many are set to the left, and the rest to the right. */
    lp_texts cells;
} lp_table;

lp_status lp_table_add(lp_context *ctx, lp_table *table, const char *format, ...) LP_PRINTF(3);
/* Adds a cell for each text, up to a NULL. */
lp_status lp_table_add_all(lp_context *ctx, lp_table *table, const char *const *texts);
/* A fraction as a percentage, or a dash for NaN. */
lp_status lp_table_add_percent(lp_context *ctx, lp_table *table, double fraction);

typedef enum lp_table_form {
    LP_TABLE_HTML,
    LP_TABLE_TEXT,
    LP_TABLE_MARKDOWN,
    LP_TABLE_LATEX /* Needs the booktabs package. */
} lp_table_form;

void lp_table_write(FILE *stream, const lp_table *table, lp_table_form form);
