/* The columns of an answers file, and how its cells are spelled. docs/formats.md describes them. */
#pragma once

#include "answers/answers.h"
#include "dataset/identity/match.h"

/* In the order in which they are written. A table's fields come before the key. */
typedef enum lp_known_column {
    LP_ROW_COLUMN,
    LP_LABEL_COLUMN,
    LP_FINGERPRINT_COLUMN,
    LP_FILE_COLUMN,
    LP_PURPOSE_COLUMN,
    LP_KEY_COLUMN,
    LP_POOL_COLUMN,
    LP_ANNOTATOR_COLUMN,
    LP_SLOT_COLUMN,
    LP_KNOWN_COLUMNS
} lp_known_column;

extern const char *const lp_known_column_names[LP_KNOWN_COLUMNS];

/* LP_KNOWN_COLUMNS if the name is not one of them. */
lp_known_column lp_known_column_of(const char *name);

/* Goes before a field's name where another column has that name. */
#define LP_FIELD_PREFIX "data:"

/* The columns of the data that lines carry: the id and the first named fields. */
size_t lp_carried_columns(const lp_data *data, const lp_column *columns[LP_MOST_FIELDS]);

/* A line whose row is not in the data. */
typedef struct lp_lost_line {
    lp_question question; /* Its `row` means nothing. */
    lp_claim claim;       /* Its fields go with the answers' `field_names`. */
} lp_lost_line;

/* An empty cell leaves the result as it is. */
lp_status lp_read_row_number(lp_context *ctx, const char *cell, size_t *number);
lp_status lp_read_fingerprint(lp_context *ctx, const char *cell, lp_claim *claim);
lp_status lp_read_key(lp_context *ctx, const char *cell, lp_claim *claim);
lp_status lp_read_purpose(lp_context *ctx, const char *cell, lp_question *question);
lp_status lp_read_slot(lp_context *ctx, const char *cell, uint16_t *slot);
lp_status lp_read_pool(lp_context *ctx, const char *cell, lp_audit_pool *pool);

/* An answer that trains and is confirmed has a purpose of its own in the file. */
const char *lp_purpose_cell(const lp_question *question);
void lp_print_fingerprint(FILE *stream, const lp_claim *claim);
void lp_print_key(FILE *stream, const lp_claim *claim);
void lp_print_pool(FILE *stream, lp_audit_pool pool);

/* With an apostrophe before it, if a spreadsheet would take it for a number or a date and save it
 * as another label. */
void lp_print_label(FILE *stream, const char *label);
const char *lp_unguard_label(const char *cell);
