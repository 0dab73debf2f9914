/* What a table's cell holds, however a spreadsheet has spelled it. */
#pragma once

#include "base/context.h"
#include "base/number.h"

enum { LP_LONGEST_NUMBER = 128, LP_LONGEST_UNIT = 8 };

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
bool lp_cell_is_whole(const char *cell);
bool lp_cell_is_truth(const char *cell);
/* Whether it is a whole number that its value, as a float, gives back letter for letter. */
static inline bool lp_cell_is_count(const char *cell, double *value) {
    return lp_parse_digits(cell, value) && *value < 1 << 24 && (cell[0] != '0' || !cell[1]);
}

/* Whether it is a bare number with this decimal mark or, failing that, the other. */
bool lp_cell_number(const char *cell, char mark, double *value);

/* A number, and what stands around it. */
typedef struct lp_amount {
    char number[LP_LONGEST_NUMBER + 2];
    char unit[2 * LP_LONGEST_UNIT + 1]; /* Or currency; may be empty. */
    bool is_money;
    bool is_bound; /* As <0.5 is. */
} lp_amount;

/* Whether the cell is a number, bare or not. */
bool lp_cell_split(const char *cell, lp_amount *amount);

/* These learn the mark at the first cell that has one. What is no number gives NaN. A failure's
 * message starts with a verb, for the column's name to go before it. */
lp_status lp_cell_read(lp_context *ctx, lp_notation *notation, const char *cell, double *value);
lp_status lp_cell_read_amount(lp_context *ctx, lp_notation *notation, const char *cell,
                              double *value);
