/* labelprop: turn a few answers into labels for a whole data set, and a classifier.
 * SPDX-License-Identifier: GPL-3.0-or-later
 *
 * The job, in order:
 *
 *     lp_data_read or lp_data_wrap   the pool of rows
 *     lp_prepare                     features, learned without labels; reusable
 *     lp_select                      the rows worth asking a person about
 *     lp_answers_set                 what the person said
 *     lp_fit_answers                 a label for every row, and a model
 *     lp_model_predict               labels for new rows
 *
 * A function that can fail returns a status, leaves the reason in the context and returns no
 * object. Objects are released by their `_free` function, which accepts NULL. A context, and an
 * object passed without `const`, serve one thread at a time. Messages and notes name
 * an option in backquotes, as `shape` or `decimal=comma`.
 */
#ifndef LABELPROP_H
#define LABELPROP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

const char *lp_version(void);

/* ---- Context ---- */

typedef enum lp_status {
    LP_OK,
    LP_BAD_OPTION,
    LP_BAD_INPUT,
    LP_IO_ERROR,
    LP_NO_MEMORY,
    LP_CANCELLED
} lp_status;

typedef struct lp_context {
    uint32_t seed; /* Drives selection and what follows, never the features. */
    int threads;   /* At least 1. Results do not depend on it. */
    /* Optional. `done` runs from 0 to 1 within a stage; returning false cancels the call. */
    bool (*progress)(void *user, const char *stage, double done);
    /* Optional. Hears what a person should know but that is no error. */
    void (*note)(void *user, const char *text);
    void *user;
    char message[1024]; /* Why the last call failed, as one line. */
} lp_context;

lp_context lp_context_default(void);

/* ---- Data ---- */

typedef struct lp_data lp_data;
typedef enum lp_type { LP_BYTE, LP_FLOAT, LP_INT, LP_DOUBLE } lp_type;

/* Images are stored line by line with their channels interleaved. All zero for a table. */
typedef struct lp_shape {
    size_t height, width, channels;
} lp_shape;

/* All zero is the default. */
typedef struct lp_read_options {
    const char *labels;       /* A file with a label for each row. */
    const char *test;         /* Data to score on. */
    const char *label_column; /* A name, or a number counted from 0. */
    lp_shape shape;           /* Says that a table's rows are images. */
    bool no_labels;
    bool transpose;            /* Swaps the lines and columns of images, as EMNIST needs. */
    lp_shape size;             /* The height and width that pictures are brought to. */
    bool grey;                 /* Drops the pictures' colour. */
    const char *ignore, *keep; /* Columns that are not features, and that are; comma lists. */
    const char *header;        /* The line of a table's header, or "none". */
    const char *decimal;       /* "point" or "comma". */
    bool by_position; /* Pairs columns with the pool's or the model's by order, not name. */
} lp_read_options;

/* `source` is a file, a folder, "-" (standard input), "digits" or "iris"; `options` may be NULL. */
lp_status lp_data_read(lp_context *ctx, const char *source, const lp_read_options *options,
                       lp_data **data);
/* Bytes and floats may be used in place, and must outlive the data; other types are converted. */
lp_status lp_data_wrap(lp_context *ctx, const void *values, lp_type type, size_t rows,
                       size_t columns, lp_shape shape, lp_data **data);
size_t lp_data_rows(const lp_data *data);
const char *lp_data_label(const lp_data *data, size_t row); /* NULL if unlabelled. */
const lp_data *lp_data_test(const lp_data *data);           /* NULL if there is none. */
void lp_data_free(lp_data *data);

/* ---- Options ---- */

typedef struct lp_options {
    const char *recipe; /* The one that lp_options_recipe last set; only a name for reports. */
    const char *features, *select, *propagate, *classifier; /* One method for each stage. */
    size_t budget;                                          /* Questions that one selection asks. */
    size_t rounds;     /* In which a simulated run asks its budget. */
    double percentile; /* Share of the propagated labels that train, from 0 to 100. */
    double noise;      /* Share of simulated answers that are made wrong. */
    double smoothing;  /* Scales the walk that smooths the features for KMeans; 0 for none. */
    size_t restarts;   /* Of KMeans. */
    size_t centres;    /* Of the `distances` features. */
    bool unscaled;     /* Leave images in their own range instead of 0..1. */
    bool repeat_rows;  /* Let one row represent several clusters, as the tutorial does. */
} lp_options;

lp_options lp_options_default(void);
/* Sets the four stages and the percentile to those of a named recipe. */
lp_status lp_options_recipe(lp_context *ctx, const char *recipe, lp_options *options);

/* ---- Preparation ---- */

typedef struct lp_prepared lp_prepared;

/* `data` must outlive the result, which serves any options that have the same features. */
lp_status lp_prepare(lp_context *ctx, const lp_data *data, const lp_options *options,
                     lp_prepared **prepared);
void lp_prepared_free(lp_prepared *prepared);

/* ---- Questions and answers ---- */

typedef struct lp_answers lp_answers;

lp_status lp_answers_new(lp_context *ctx, lp_answers **answers);
/* An answer for each row whose number is not negative; its label is that number as text. */
lp_status lp_answers_from_numbers(lp_context *ctx, const int32_t *numbers, size_t rows,
                                  lp_answers **answers);
lp_status lp_answers_read(lp_context *ctx, const char *path, const lp_data *data,
                          lp_answers **answers);
lp_status lp_answers_write(lp_context *ctx, const char *path, const lp_data *data,
                           const lp_answers *answers);
/* Answers the question about `row`, adding it if need be. NULL or "" leaves it open. */
lp_status lp_answers_set(lp_context *ctx, lp_answers *answers, size_t row, const char *label);
size_t lp_answers_count(const lp_answers *answers);
size_t lp_answers_row(const lp_answers *answers, size_t index);
const char *lp_answers_label(const lp_answers *answers, size_t index); /* NULL while open. */
void lp_answers_free(lp_answers *answers);

/* Appends up to `options->budget` open questions, about rows that `answers` does not hold. */
lp_status lp_select(lp_context *ctx, lp_prepared *prepared, const lp_options *options,
                    lp_answers *answers);

/* ---- Fitting ---- */

typedef struct lp_fit lp_fit;
typedef struct lp_model lp_model;

typedef enum lp_source {
    LP_ANSWER,     /* A person's. */
    LP_PROPAGATED, /* Inherited from an answer, and trained on. */
    LP_PREDICTED,  /* The classifier's, outside the percentile. */
    LP_UNREACHED   /* The classifier's, where no answer reaches. */
} lp_source;

/* An entry for each row. `probabilities` has a line of lp_model_classes() a row, and may be NULL.
 */
typedef struct lp_prediction {
    int32_t *classes;
    float *confidence;
    float *probabilities;
} lp_prediction;

lp_status lp_fit_answers(lp_context *ctx, lp_prepared *prepared, const lp_options *options,
                         const lp_answers *answers, lp_fit **fit);
const char *lp_fit_label(const lp_fit *fit, size_t row);
float lp_fit_confidence(const lp_fit *fit, size_t row);
lp_source lp_fit_source(const lp_fit *fit, size_t row);
/* These live as long as the fit. */
lp_prediction lp_fit_prediction(const lp_fit *fit);
const lp_source *lp_fit_sources(const lp_fit *fit);
const lp_model *lp_fit_model(const lp_fit *fit);
void lp_fit_free(lp_fit *fit);

/* ---- Models ---- */

/* Reads rows as the model's pool was read, and makes pictures look like its images. A source that
 * has a test set stands for that test set. */
lp_status lp_model_read_data(lp_context *ctx, const lp_model *model, const char *source,
                             const lp_read_options *options, lp_data **data);
/* Fills the caller's arrays. Columns are matched by name, where both have names. */
lp_status lp_model_predict(lp_context *ctx, const lp_model *model, const lp_data *data,
                           lp_prediction prediction);
size_t lp_model_classes(const lp_model *model);
const char *lp_model_class(const lp_model *model, size_t index);
lp_status lp_model_save(lp_context *ctx, const char *path, const lp_model *model);
lp_status lp_model_load(lp_context *ctx, const char *path, lp_model **model);
void lp_model_free(lp_model *model);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
