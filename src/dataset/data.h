/* The data set: rows of bytes or floats, and what is known about them. */
#pragma once

#include "base/files/output.h"
#include "base/matrix.h"
#include "dataset/album.h"
#include "dataset/classes.h"
#include "dataset/edges.h"

enum { LP_MOST_ROWS = 100000000, LP_MOST_COLUMNS = 1 << 18 };

/* Squares of larger values, summed over the columns, would overflow a float. */
#define LP_LARGEST_VALUE 1e15

/* What a table's column is for. */
typedef enum lp_role {
    LP_UNDECIDED,
    LP_FEATURE,
    LP_LABEL,
    LP_ID,
    LP_ASIDE,  /* Not among the values: free text, or only gaps. */
    LP_IGNORED /* By an option, or because it could give the labels away. */
} lp_role;

/* What it holds. Models keep these numbers, and those of the styles. */
typedef enum lp_kind { LP_NUMBER, LP_CATEGORY, LP_TEXT } lp_kind;

/* How its numbers are written. */
typedef enum lp_style {
    LP_DECIMAL,
    LP_TRUTH,     /* TRUE is 1 and FALSE is 0. */
    LP_AMOUNT,    /* With a currency or a unit; 12% is 0.12. */
    LP_DATE,      /* Days since 1970. 01/02/2024 is in January. */
    LP_DAY_FIRST, /* The same, but that date is in February. */
    LP_TIME,      /* Hours. */
    LP_STYLES
} lp_style;

typedef struct lp_column {
    const char *name; /* May be empty. */
    lp_role role;
    lp_kind kind;
    lp_style style;
    size_t place;    /* A feature's column in the values. */
    size_t distinct; /* Spellings, where the cells are kept; of very many, an upper bound. */
    size_t gaps;
    /* Holds bare numbers alone, and is neither called an id nor counts the rows: version 1
     * fingerprints are made of these columns. */
    bool plain;
    lp_classes levels; /* Of a category. The values count into them. */
    /* Each row's, as it was written. NULL for the labels, and for a feature of bare numbers. */
    const char **cells;
} lp_column;

struct lp_data {
    lp_arena arena;
    const char *source; /* What the user called it. */
    const char *format; /* A constant such as "CSV"; NULL unless it was read. */
    lp_buffer files;    /* The lp_file_identity of every file that it was read from. */

    /* A column for each feature. In a table, a gap is NaN and a category is its level's number.
     * There is none if the rows have only text, embeddings or edges. */
    lp_matrix values;
    bool has_gaps;
    /* If not NULL, what was taken off each column, because floats would otherwise have rounded
     * away the differences between its values. Images have none. */
    double *origin;
    lp_shape shape;
    bool transposed; /* The images, since they were read. */

    lp_column *columns; /* A table's, in the file's order. Arrays and pictures have none. */
    size_t column_count;
    lp_column **features;         /* NULL, or the column behind each one of the values. */
    bool named;                   /* The features go by their names, and not by their order. */
    char separator, decimal_mark; /* The file's; 0 if it has none. */

    /* NULL, or for each row a hash of all that its source holds of it but the label: a record's
     * cells at full precision, or a picture's file. No reading option changes it. */
    uint64_t *contents;
    uint64_t *id_contents; /* NULL, or the part of that sum that comes from ids. */
    lp_texts row_names;    /* For pictures, the path of each below the folder; otherwise empty. */
    lp_album album;        /* Their files. */
    const char *folder;    /* NULL unless it is a folder of pictures or texts. */
    size_t resized;        /* Pictures that had another size. */
    size_t strays;         /* Files beside them that were skipped. */

    int32_t *labels; /* NULL, or a class for each row; LP_NO_CLASS where it is unlabelled. */
    lp_classes classes;
    const char *label_column; /* NULL, or the name or number of the table's column. */
    /* NULL, or what the file of the labels said of each; NULL where it said nothing. */
    const char **confidences, **label_sources;

    lp_data *embeddings; /* NULL, or a row for each row, to compute on in its place. */
    lp_edges edges;
    const char *encoder; /* As lp_read_options has it. */

    lp_data *test;
};

LP_DEFINE_RELEASE(lp_data)

/* An empty data set, for a reader to fill. */
lp_status lp_data_new(lp_context *ctx, const char *source, lp_data **data);
/* Reads only labels, from a file of them or from any DATA: of the result, just `values.rows`, the
 * labels, their classes and a test set of the same kind count. -1 stays a class. */
lp_status lp_labels_read(lp_context *ctx, const char *source, const lp_read_options *options,
                         lp_data **data);

/* A copy of some rows, with their cells, names and labels. In subset.c, as is the next. */
lp_status lp_data_subset(lp_context *ctx, const lp_data *data, const int32_t *rows, size_t count,
                         lp_data **subset);

/* Which rows are held out. */
typedef struct lp_holdout {
    size_t test_rows;
    uint32_t seed;
    bool in_order; /* Both parts keep the data's order, and are not shuffled. */
} lp_holdout;

/* Keeps the rows out of the pool, as its test set, that scikit-learn's train_test_split would.
 * `row_of` may be NULL; else it gets the data's row for each of the pool and then of the test set,
 * and lives as long as the split. */
lp_status lp_data_split(lp_context *ctx, const lp_data *data, lp_holdout holdout, lp_data **split,
                        int32_t **row_of);

/* Gives data that has no labels an unlabelled one for each row. */
lp_status lp_data_make_labels(lp_context *ctx, lp_data *data);
/* Given labels that count into `names`, makes the classes anew from those that a row has. */
lp_status lp_data_rename_classes(lp_context *ctx, lp_data *data, const lp_texts *names);

/* Counts one more file among those that the data was read from. */
lp_status lp_data_add_input(lp_context *ctx, lp_data *data, const char *path);
bool lp_data_has_input(const lp_data *data, const char *path);
/* Fails if an output would replace a file that the data was read from. */
lp_status lp_data_spare(lp_context *ctx, const lp_data *data, const lp_outputs *outputs);
/* Commits the outputs, unless one would. */
lp_status lp_data_commit(lp_context *ctx, const lp_data *data, lp_outputs *outputs);

size_t lp_data_labelled_rows(const lp_data *data);

/* A value as it stood in the file, to a float's precision. */
static inline double lp_data_value(const lp_data *data, size_t row, size_t column) {
    return lp_value(&data->values, row, column) + (data->origin ? data->origin[column] : 0);
}

/* Fewer of a pool's rows than this say nothing of a class, and what only they hold is not for a
 * model. */
static inline size_t lp_fewest_sharing_rows(size_t rows) {
    return rows < 100 ? 2 : 3;
}

/* The data that features are made of. */
static inline const lp_data *lp_data_computed(const lp_data *data) {
    return data->embeddings ? data->embeddings : data;
}

static inline bool lp_column_is_text(const lp_column *column) {
    return column->role == LP_ASIDE && column->kind == LP_TEXT;
}

static inline bool lp_data_is_images(const lp_data *data) {
    return data->shape.height > 0;
}

static inline bool lp_data_is_pictures(const lp_data *data) {
    return data->row_names.count > 0;
}

/* Where the value that the file had in this column is now. */
size_t lp_data_column_now(const lp_data *data, size_t column);
