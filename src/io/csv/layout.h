/* How a table is laid out, judged by its first records: where the data starts, and what each
 * column is for. */
#pragma once

#include "io/csv/cells.h"
#include "io/csv/csv.h"
#include "io/formats.h"

typedef struct lp_layout {
    size_t header_line; /* 0 if there is none. */
    size_t first_line;  /* Of the data. */
    size_t width;
    const char **names; /* NULL without a header. */
    lp_role *roles;
    bool counted; /* The first column is an id only because it counts the rows. */
    lp_notation notation;
} lp_layout;

/* Fills all but the roles, and moves the sample on to the data. In layout_header.c. */
lp_status lp_layout_header(lp_context *ctx, lp_arena *arena, const lp_request *request,
                           lp_sample *sample, lp_layout *layout);
/* Fills the rest. In layout_columns.c. */
lp_status lp_layout_columns(lp_context *ctx, lp_arena *arena, const lp_request *request,
                            const lp_sample *sample, lp_layout *layout);

/* Whether a header's cell is --label-column, or by default one of the usual names. */
bool lp_names_labels(const lp_read_options *options, const char *name);
bool lp_names_ids(const char *name);
/* What most of a column's filled cells hold. */
lp_cell_kind lp_column_kind(const lp_record *records, size_t count, size_t column);

typedef struct lp_column_text {
    char text[96];
} lp_column_text;

/* A column as messages name it: "column 2 ('age')". */
lp_column_text lp_column_title(const lp_layout *layout, size_t column);
/* A column as an option would name it. */
lp_column_text lp_column_operand(const lp_layout *layout, size_t column);
