/* A table whose records have all been read, on its way to becoming a data set. */
#pragma once

#include "dataset/values.h"
#include "io/csv/layout.h"

/* A cell of a parsed column that is no number. */
typedef struct lp_odd_cell {
    size_t column, row;
    const char *text;
} lp_odd_cell;

typedef struct lp_records {
    const lp_request *request;
    lp_layout layout;
    lp_data *data;
    lp_arena *scratch;
    size_t rows;
    lp_buffer lines;           /* Where each row starts; empty for a table in memory. */
    lp_dictionary *cells;      /* For each column; empty unless it is kept. */
    lp_values_builder numbers; /* The parsed columns, in the data's arena. */
    lp_buffer odd_cells;
    lp_verdict *verdicts; /* For each column. */
} lp_records;

static inline size_t lp_records_line(const lp_records *records, size_t row) {
    return ((const size_t *)records->lines.data)[row];
}

/* Judges the columns, and fills the data's columns, values and labels. In finish.c. */
lp_status lp_records_finish(lp_context *ctx, lp_records *records);
/* Then completes the contents with the cells of the `kept` columns, and keeps the ids' share apart.
 * In read.c. */
lp_status lp_records_add_contents(lp_context *ctx, const lp_records *r, const size_t *kept,
                                  size_t count);
/* A value as the file might have written it. In finish.c. */
lp_number_text lp_records_spell(double value, lp_style style, char mark);
/* Says in one note what was assumed of the columns. In assumed.c. */
lp_status lp_records_note(lp_context *ctx, const lp_records *records);
