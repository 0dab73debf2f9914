/* Rows that are in memory already, as another language's arrays and data frames are, and the way
 * back out. labelprop.h has the conventions. SPDX-License-Identifier: GPL-3.0-or-later
 */
#ifndef LABELPROP_FRAME_H
#define LABELPROP_FRAME_H

#include <labelprop/labelprop.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* A value for each row: a number, with NaN for a gap, or else a place in `texts`. */
typedef struct lp_frame_column {
    const char *name; /* May be NULL. */
    lp_type type;     /* LP_INT if there are `texts`; a negative place is a gap. */
    const void *values;
    const char *const *texts; /* UTF-8, with dates as ISO 8601 writes them; or NULL. */
    size_t text_count;
    bool levels; /* Is a category even if it holds only numbers. */
} lp_frame_column;

/* A table if it has `series`, else a sparse matrix if it has `row_of`, else an array. */
typedef struct lp_frame {
    const char *name; /* For messages and reports. */
    size_t rows, columns;
    const lp_frame_column *series; /* One for each column. */

    const void *values; /* An array's, as for lp_data_wrap; a sparse matrix's doubles. */
    lp_type type;
    lp_shape shape;

    size_t entries;
    const int32_t *row_of, *column_of; /* Entries of one place add up. */

    const lp_frame_column *labels; /* NULL, or what replaces a table's own. */
    const struct lp_frame *test;   /* NULL, or the rows to score on. */
} lp_frame;

/* What lp_data_read and lp_model_read_data make of a file with these rows: a table's columns are
 * judged as a CSV file's are. Only an array's values must outlive the data. */
lp_status lp_data_read_frame(lp_context *ctx, const lp_frame *frame, const lp_read_options *options,
                             lp_data **data);
lp_status lp_model_read_frame(lp_context *ctx, const lp_model *model, const lp_frame *frame,
                              const lp_read_options *options, lp_data **data);

/* The values: a row's pixels, or a table's numbers, dates and categories. */
size_t lp_data_columns(const lp_data *data);
lp_shape lp_data_shape(const lp_data *data);
/* Writes them row by row. A gap is NaN, and a category is the number of its level. */
void lp_data_copy_values(const lp_data *data, double *values);
/* These are NULL where there is no such name. */
const char *lp_data_column_name(const lp_data *data, size_t column);
const char *lp_data_label_column(const lp_data *data);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
