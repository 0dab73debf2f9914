/* labelprop: turn a few answers into labels for a whole data set, and a classifier.
 * SPDX-License-Identifier: GPL-3.0-or-later
 *
 * The job, in order:
 *
 *     lp_data_read or lp_data_wrap   the pool of rows
 *     lp_session_open                a labelling job, with or without an answers file
 *     lp_session_ask                 the rows worth asking a person about
 *     lp_session_answer              what the person said; then ask again, or go on
 *     lp_session_result              a label for every row, and a model
 *     lp_model_predict               labels for new rows
 *
 * lp_prepare, lp_select and lp_fit_answers are the same stages, one call each.
 *
 * A function that can fail returns a status, leaves the reason in the context and returns no
 * object. Objects are released by their `_free` function, which accepts NULL. A context, and an
 * object other than a session that is passed without `const`, serve one thread at a time. Messages
 * and notes name an option in backquotes, as `shape` or `decimal=comma`.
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
    lp_shape shape;           /* Says that rows are images; {0, 0, 1} says that they are not. */
    bool no_labels;
    bool transpose;            /* Swaps the lines and columns of images, as EMNIST needs. */
    lp_shape size;             /* The height and width that pictures are brought to. */
    bool grey;                 /* Drops the pictures' colour. */
    const char *ignore, *keep; /* Columns that are not features, and that are; comma lists. */
    const char *header;        /* The line of a table's header, or "none". */
    const char *decimal;       /* "point" or "comma". */
    bool by_position; /* Pairs columns with the pool's or the model's by order, not name. */
    const char *categories, *text; /* Columns that hold levels, and free text; comma lists. */
    const char *encoding;          /* Of a table, as iconv names it; UTF-8 by default. */
    bool exact_labels;             /* Each spelling is a class, even -1 and NA. */
    bool verbatim;                 /* Keeps a table's numbers as they were written, too. */
    const char *embeddings; /* Data with a vector for each row, to compute on in its place. */
    const char *edges;      /* A table of source, target and perhaps weight: the rows' graph. */
    /* The pretrained model for pictures or text: a name, a folder, "none", or "auto", which uses a
     * fetched one where it suits the data. */
    const char *encoder;
} lp_read_options;

/* `source` is a file, a folder, "-" (standard input), "digits" or "iris"; `options` may be NULL. */
lp_status lp_data_read(lp_context *ctx, const char *source, const lp_read_options *options,
                       lp_data **data);
/* Bytes and floats may be used in place, and must outlive the data; other types are converted.
 * In a table, NaN is a missing value. */
lp_status lp_data_wrap(lp_context *ctx, const void *values, lp_type type, size_t rows,
                       size_t columns, lp_shape shape, lp_data **data);
/* As `encoder` in lp_read_options; NULL is "auto". */
lp_status lp_data_set_encoder(lp_context *ctx, lp_data *data, const char *encoder);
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
    size_t neighbors;  /* That each row is linked to in the graph. */
} lp_options;

lp_options lp_options_default(void);
/* Sets the four stages and the percentile to those of a named recipe. */
lp_status lp_options_recipe(lp_context *ctx, const char *recipe, lp_options *options);

/* ---- Preparation ---- */

typedef struct lp_prepared lp_prepared;

/* `data` must outlive the result, which never changes, and serves any threads and any options that
 * have the same features. */
lp_status lp_prepare(lp_context *ctx, const lp_data *data, const lp_options *options,
                     lp_prepared **prepared);
void lp_prepared_free(lp_prepared *prepared);

/* ---- Questions and answers ---- */

typedef struct lp_answers lp_answers;

typedef enum lp_purpose {
    LP_TRAIN,
    LP_AUDIT, /* A uniformly random row: it measures the accuracy, and never trains. */
    LP_MIXED  /* Was split into questions about its members. An answer makes it train. */
} lp_purpose;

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
lp_purpose lp_answers_purpose(const lp_answers *answers, size_t index);
const char *lp_answers_annotator(const lp_answers *answers, size_t index); /* NULL if unsigned. */
void lp_answers_free(lp_answers *answers);

/* Appends other answers, and signs those that are unsigned with `annotator`. A row that several
 * annotators have answered trains with the label that was decided for it, or else with the one that
 * more than half of them gave. Otherwise it is disputed, and does not train. */
lp_status lp_answers_merge(lp_context *ctx, lp_answers *answers, const lp_answers *others,
                           const char *annotator);

typedef struct lp_consensus {
    size_t shared, disputed; /* Rows that several annotators answered, and that are disputed. */
    double kappa;            /* Cohen's, pooled over all pairs of annotators; NaN if unknown. */
} lp_consensus;

/* `disputed` gets those rows. It has room for lp_answers_count() of them, or is NULL. */
lp_status lp_answers_agreement(lp_context *ctx, const lp_data *data, const lp_answers *answers,
                               int32_t *disputed, lp_consensus *agreement);

/* Appends up to `options->budget` open questions, about rows that `answers` does not hold. */
lp_status lp_select(lp_context *ctx, const lp_prepared *prepared, const lp_options *options,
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

/* An entry for each row. `probabilities` has lp_model_classes() a row, and may be NULL. */
typedef struct lp_prediction {
    int32_t *classes;
    float *confidence;
    float *probabilities;
} lp_prediction;

/* The audited rows against the labels that they had before the audit. */
typedef struct lp_audit {
    size_t answered, right, open;
    /* The pool's accuracy, with 95% confidence, whatever the open rows are; NaN without answers. */
    double low, high;
    /* If not 0, the pool has changed: the figures are of an earlier one with `earlier_rows` rows,
     * and an audit of `missing` more rows makes them hold for this one. */
    size_t missing, earlier_rows;
} lp_audit;

lp_status lp_fit_answers(lp_context *ctx, const lp_prepared *prepared, const lp_options *options,
                         const lp_answers *answers, lp_fit **fit);
const char *lp_fit_label(const lp_fit *fit, size_t row);
float lp_fit_confidence(const lp_fit *fit, size_t row);
lp_source lp_fit_source(const lp_fit *fit, size_t row);
/* The mean confidence of the pool: an estimate from the answers alone, where an audit measures. */
double lp_fit_estimated_accuracy(const lp_fit *fit);
lp_audit lp_fit_audit(const lp_fit *fit);
/* These live as long as the fit. */
lp_prediction lp_fit_prediction(const lp_fit *fit);
const lp_source *lp_fit_sources(const lp_fit *fit);
const lp_model *lp_fit_model(const lp_fit *fit);
void lp_fit_free(lp_fit *fit);

/* ---- Sessions ---- */

/* A labelling job. Any threads may call on one, each with a context of its own, and an answer never
 * waits for a fit. */
typedef struct lp_session lp_session;

/* What one call changed: `count` rows, which lp_session_row lists. It may be passed as NULL. */
typedef struct lp_step {
    size_t first, count;
} lp_step;

/* With a `path`, which need not exist, each change is on the disk before its call returns, and
 * others may work on the file too. With NULL the answers are kept in memory. Opening is quick: the
 * data is prepared once, when that is first needed. The data or the preparation must outlive the
 * session. */
lp_status lp_session_open(lp_context *ctx, const lp_data *data, const lp_options *options,
                          const char *path, lp_session **session);
lp_status lp_session_open_prepared(lp_context *ctx, const lp_prepared *prepared,
                                   const lp_options *options, const char *path,
                                   lp_session **session);
/* Before any other call: the session's questions and answers are this annotator's, and leave those
 * of others as they are. */
lp_status lp_session_sign(lp_context *ctx, lp_session *session, const char *annotator);
void lp_session_free(lp_session *session);

/* Each adds up to `count` open questions: those worth most given the answers so far; the rows
 * likeliest to be of one class; or uniformly random rows, to measure the accuracy. */
lp_status lp_session_ask(lp_context *ctx, lp_session *session, size_t count, lp_step *step);
lp_status lp_session_find(lp_context *ctx, lp_session *session, const char *label, size_t count,
                          lp_step *step);
lp_status lp_session_audit(lp_context *ctx, lp_session *session, size_t count, lp_step *step);
/* Questions that follow the answers. Plan `count` more; then call lp_session_follow after each
 * answer, from another thread if nobody is to wait. It asks a small batch whenever few questions
 * are open besides the `skipped` ones. Annotators get different rows, but for one in ten. */
void lp_session_plan(lp_session *session, size_t count);
lp_status lp_session_follow(lp_context *ctx, lp_session *session, size_t skipped, lp_step *step);
/* Replaces an open question, whose members are of several classes, by questions about a few of
 * them. The step's first row is the old question's. */
lp_status lp_session_split(lp_context *ctx, lp_session *session, size_t row, lp_step *step);

typedef struct lp_reply {
    size_t row;
    const char *label; /* NULL or "" reopens the question. */
    const char *was;   /* The answer that the person saw the row with, or NULL. */
} lp_reply;

/* Any row may be answered, asked about or not. */
lp_status lp_session_answer(lp_context *ctx, lp_session *session, size_t row, const char *label,
                            lp_step *step);
/* All or none: it fails if somebody else has given one of the rows another answer meanwhile. A
 * label in the place of one that was seen is confirmed, and no longer doubted. */
lp_status lp_session_answer_all(lp_context *ctx, lp_session *session, const lp_reply *replies,
                                size_t count, lp_step *step);
/* The same, but drops the questions with their answers; one of an audit is only reopened. */
lp_status lp_session_withdraw(lp_context *ctx, lp_session *session, const lp_reply *replies,
                              size_t count, lp_step *step);
/* Settles rows, whatever their annotators say. `was` is not looked at. */
lp_status lp_session_decide(lp_context *ctx, lp_session *session, const lp_reply *replies,
                            size_t count, lp_step *step);
/* Gives every annotator's answers of one class another name, which may be another class's. */
lp_status lp_session_rename(lp_context *ctx, lp_session *session, const char *from, const char *to,
                            lp_step *step);
size_t lp_session_row(lp_session *session, lp_step step, size_t index);
/* The latest step that is not undone; its `count` is 0 if there is none. */
lp_step lp_session_last_step(lp_session *session);
lp_status lp_session_undo(lp_context *ctx, lp_session *session, lp_step step);

/* A copy of the questions and answers as they stand; of several annotators', what they settle on.
 */
lp_status lp_session_answers(lp_context *ctx, lp_session *session, lp_answers **answers);
/* Writes them as an answers file. */
lp_status lp_session_save(lp_context *ctx, lp_session *session, const char *path);
/* The rows that start with the answer of the question about `row`. `*total` counts them, with the
 * row itself. `*count` says how many fit in `rows`, and then how many others were listed, evenly
 * from the most typical to the least. */
lp_status lp_session_members(lp_context *ctx, lp_session *session, size_t row, int32_t *rows,
                             size_t *count, size_t *total);

typedef struct lp_doubt {
    size_t row;
    const char *label;     /* The answer. */
    const char *suggested; /* What the other answers favour, which may be the same. */
    float doubt; /* From 0, if they all agree with it, to 1, if all name one other class. */
    bool strong; /* Worth interrupting a person for. */
} lp_doubt;
typedef struct lp_doubts lp_doubts;

/* The answers that train, the likeliest slips first. */
lp_status lp_session_doubts(lp_context *ctx, lp_session *session, lp_doubts **doubts);
size_t lp_doubts_count(const lp_doubts *doubts);
lp_doubt lp_doubts_at(const lp_doubts *doubts, size_t index);
void lp_doubts_free(lp_doubts *doubts);

/* The fit to the answers as they stand, which is made anew only if they have changed. The caller
 * frees it, and may keep it longer than the session. */
lp_status lp_session_result(lp_context *ctx, lp_session *session, lp_fit **fit);

/* Which rows to list for checking. All zero is all of them, the least sure first. */
typedef struct lp_filter {
    const char *label;      /* Rows of this class, by their answer or else by the result. */
    bool answered, unasked; /* Rows that have an answer; rows that have no question. */
    bool unreached;         /* Rows that no answer reaches. They are of no class. */
    const char *text;       /* Rows whose file name or cells hold this, in any letter case. */
    const bool *among;      /* NULL, or whether each row may be listed. */
    bool surest_first;
    size_t first; /* So many are passed over. */
} lp_filter;

/* `*count` says how many fit in `rows`, and then how many of the `*total` were listed. The open
 * rows of an audit never are. So that a page never waits for new answers to be learned, `*fit` is
 * any earlier result, or NULL; it is replaced only if it is NULL or has an answer that no longer
 * stands. To confirm the rows' labels, answer with them. */
lp_status lp_session_list(lp_context *ctx, lp_session *session, const lp_filter *filter,
                          lp_fit **fit, int32_t *rows, size_t *count, size_t *total);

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
