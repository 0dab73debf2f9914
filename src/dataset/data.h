/* The data set: rows of bytes or floats, and what is known about them. */
#pragma once

#include "base/matrix.h"
#include "base/output.h"
#include "dataset/classes.h"

enum { LP_MOST_ROWS = 100000000, LP_MOST_COLUMNS = 1 << 18 };

/* Squares of larger values, summed over the columns, would overflow a float. */
#define LP_LARGEST_VALUE 1e15

/* What a table's column is for. */
typedef enum lp_role {
    LP_UNDECIDED,
    LP_FEATURE,
    LP_LABEL,
    LP_ID,
    LP_TEXT,
    LP_IGNORED, /* Numbers that are no feature. */
    LP_BLANK,   /* Has neither a name nor content. */
    LP_UNREAD   /* A feature, where only the labels are wanted. */
} lp_role;

/* The ids, text and ignored columns of a table, kept so that results can go back beside them. */
typedef struct lp_aside {
    lp_texts names; /* A name may be empty. */
    lp_role *roles;
    lp_texts cells; /* Row by row. */
} lp_aside;

struct lp_data {
    lp_arena arena;
    const char *source; /* What the user called it. */
    const char *format; /* A constant such as "CSV"; NULL unless it was read. */
    lp_buffer files;    /* The lp_file_identity of every file that it was read from. */

    lp_matrix values;
    /* If not NULL, what was taken off each column, because floats would otherwise have rounded
     * away the differences between its values. Images have none. */
    double *origin;
    lp_shape shape;
    bool transposed;       /* The images, since they were read. */
    lp_texts column_names; /* Empty, or one for each. */
    lp_aside aside;

    /* NULL, or for each row a hash of all that its source holds of it but the label: a record's
     * cells at full precision, or a picture's file. No reading option changes it. */
    uint64_t *contents;
    lp_texts row_names; /* For pictures, the path of each below the folder; otherwise empty. */
    const char *folder; /* NULL unless it is a folder of pictures. */
    size_t resized;     /* Pictures that had another size. */
    size_t strays;      /* Files beside them that were skipped. */

    int32_t *labels; /* NULL, or a class for each row; LP_NO_CLASS where it is unlabelled. */
    lp_classes classes;
    const char *label_column; /* NULL, or the name or number of the table's column. */

    lp_data *test;
};

LP_DEFINE_RELEASE(lp_data)

/* An empty data set, for a reader to fill. */
lp_status lp_data_new(lp_context *ctx, const char *source, lp_data **data);
/* Reads only labels, from a file of them or from any DATA: of the result, just `values.rows`, the
 * labels, their classes and a test set of the same kind count. -1 stays a class. */
lp_status lp_labels_read(lp_context *ctx, const char *source, const lp_read_options *options,
                         lp_data **data);
/* A copy of some rows, with their names and labels. */
lp_status lp_data_subset(lp_context *ctx, const lp_data *data, const int32_t *rows, size_t count,
                         lp_data **subset);
/* Keeps `test_rows` rows out of the pool as its test set, as scikit-learn's train_test_split. */
lp_status lp_data_split(lp_context *ctx, const lp_data *data, size_t test_rows, uint32_t seed,
                        lp_data **split);
/* Fails unless the shape is all zero or accounts for every column. */
lp_status lp_data_set_shape(lp_context *ctx, lp_data *data, lp_shape shape);

/* Gives data that has no labels an unlabelled one for each row. */
lp_status lp_data_make_labels(lp_context *ctx, lp_data *data);
/* Given labels that count into `names`, makes the classes anew from those that a row has. */
lp_status lp_data_rename_classes(lp_context *ctx, lp_data *data, const lp_texts *names);

/* Counts one more file among those that the data was read from. */
lp_status lp_data_add_input(lp_context *ctx, lp_data *data, const char *path);
bool lp_data_has_input(const lp_data *data, const char *path);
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

static inline bool lp_data_is_pictures(const lp_data *data) {
    return data->row_names.count > 0;
}

static inline const char *lp_data_aside(const lp_data *data, size_t row, size_t column) {
    return data->aside.cells.at[row * data->aside.names.count + column];
}

/* Whether a column that was set aside only repeats the row numbers, as pandas' index does. */
bool lp_data_is_index(const lp_data *data, size_t column);

/* A hash of a row's values, whatever type and file they were stored in, and transposed or not. */
uint64_t lp_data_fingerprint(const lp_data *data, size_t row);
