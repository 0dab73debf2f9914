/* What a table's cell holds, however a spreadsheet has spelled it. */
#pragma once

#include "base/context.h"

typedef enum lp_cell_kind {
    LP_CELL_MISSING, /* Empty, NA and the like. */
    LP_CELL_NUMBER,
    LP_CELL_AMOUNT, /* A number with a currency or a unit. */
    LP_CELL_TEXT,
    LP_CELL_KINDS
} lp_cell_kind;

/* How one file writes its numbers. */
typedef struct lp_notation {
    char separator; /* Between cells. */
    char mark;      /* Before decimals; 0 until a cell has shown it. */
} lp_notation;

lp_cell_kind lp_cell_classify(const char *cell);
/* The decimal mark that this cell proves, as 0.5 does and 1.500 does not; else 0. */
char lp_cell_mark(const char *cell);
/* Learns the mark at the first cell that has one. A failure's message starts with a verb, for the
 * column's name to go before it. */
lp_status lp_cell_read(lp_context *ctx, lp_notation *notation, const char *cell, double *value);
