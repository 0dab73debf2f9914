/* The data set: rows of bytes or floats, and what is known about them. */
#pragma once

#include "base/matrix.h"
#include "base/output.h"
#include "data/classes.h"

enum { LP_MOST_ROWS = 100000000, LP_MOST_COLUMNS = 1 << 18 };

/* Squares of larger values, summed over the columns, would overflow a float. */
#define LP_LARGEST_VALUE 1e15

struct lp_data {
    lp_arena arena;
    const char *source; /* What the user called it. */
    lp_texts files;     /* Every file that it was read from. */

    lp_matrix values;
    /* If not NULL, what was taken off each column, because floats would otherwise have rounded
     * away the differences between its values. */
    double *origin;
    lp_shape shape;
    lp_texts column_names, row_names; /* Empty, or one for each. */

    int32_t *labels; /* NULL, or a class for each row; LP_NO_CLASS where it is unlabelled. */
    lp_classes classes;

    lp_data *test;
};

LP_DEFINE_RELEASE(lp_data)

/* An empty data set, for a reader to fill. */
lp_status lp_data_new(lp_context *ctx, const char *source, lp_data **data);
/* A copy of some rows, with their names and labels. */
lp_status lp_data_subset(lp_context *ctx, const lp_data *data, const int32_t *rows, size_t count,
                         lp_data **subset);
/* Keeps `test_rows` rows out of the pool as its test set, as scikit-learn's train_test_split. */
lp_status lp_data_split(lp_context *ctx, const lp_data *data, size_t test_rows, uint32_t seed,
                        lp_data **split);
/* Fails unless the shape is all zero or accounts for every column. */
lp_status lp_data_set_shape(lp_context *ctx, lp_data *data, lp_shape shape);

/* Commits the outputs, unless one would replace a file that the data was read from. */
lp_status lp_data_commit(lp_context *ctx, const lp_data *data, lp_outputs *outputs);

size_t lp_data_labelled_rows(const lp_data *data);

/* A value as it stood in the file, to a float's precision. */
static inline double lp_data_value(const lp_data *data, size_t row, size_t column) {
    return lp_value(&data->values, row, column) + (data->origin ? data->origin[column] : 0);
}

static inline bool lp_data_is_images(const lp_data *data) {
    return data->shape.height > 0;
}

/* A hash of a row's values, whatever type and file they were stored in. */
uint64_t lp_data_fingerprint(const lp_data *data, size_t row);
