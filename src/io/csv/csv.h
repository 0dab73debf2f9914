/* Records in and out of CSV text, through libcsv. */
#pragma once

#include "io/csv/chunk.h"

#include <stdio.h>

typedef struct lp_record {
    const char *const *cells;
    size_t count;
    size_t line; /* Where it starts, from 1. */
} lp_record;

/* Empty past the record's end. */
static inline const char *lp_record_cell(const lp_record *record, size_t column) {
    return column < record->count ? record->cells[column] : "";
}

/* A failure's message is prefixed with the file's name and the line. */
typedef lp_status lp_record_visitor(lp_context *ctx, void *user, const lp_record *record);

/* Visits each record that is not blank. Commas, semicolons, tabs or bars may separate the cells,
 * and spaces may separate numbers. */
lp_status lp_csv_read(lp_context *ctx, lp_input *input, lp_record_visitor *visit, void *user);

/* The same for one chunk. */
lp_status lp_csv_parse(lp_context *ctx, lp_chunk *chunk, lp_record_visitor *visit, void *user);

enum { LP_MOST_SAMPLE = 256 };

/* Copies of a file's first records. */
typedef struct lp_sample {
    const char *name;
    char separator;
    lp_record *records;
    size_t count;
} lp_sample;

/* Starts the cutter, which still hands out every record. */
lp_status lp_csv_sample(lp_context *ctx, lp_arena *arena, lp_input *input, lp_cutter *cutter,
                        lp_sample *sample);

/* Whether a header's cell is `name`, in any letter case. */
bool lp_csv_is_named(const char *cell, const char *name);

/* Writes one cell so that a spreadsheet shows it as text and never runs it as a formula. */
void lp_csv_write(FILE *stream, const char *text);
/* The text that lp_csv_write was given. */
const char *lp_csv_unguard(const char *cell);
