/* The questions of a labelling job and their answers. file.h has the file format. */
#pragma once

#include "dataset/data.h"

extern const char *const lp_purpose_names[];

/* What an audit's row was drawn from. All zero for any other question. */
typedef struct lp_audit_pool {
    uint32_t rows, seed;
    uint64_t digest; /* Of the rows' contents, in any order. */
} lp_audit_pool;

typedef struct lp_question {
    size_t row;
    const char *label; /* As it was typed; NULL while the question is open. */
    lp_purpose purpose;
    const char *const *extras; /* NULL, or a cell for each of the user's own columns. */
    lp_audit_pool pool;
    const char *annotator; /* NULL if it is unsigned; see annotators.h. */
    uint16_t slot;         /* Of its class, or 0; see slots.h. */
    bool confirmed;        /* A person has looked at the answer a second time. */
} lp_question;

/* A row may come twice, as it does in the tutorial, but not with two different labels from one
 * annotator. */
struct lp_answers {
    lp_arena arena;
    lp_question *at;
    size_t count;
    lp_buffer list; /* Behind `at`. */
    lp_texts labels;

    /* What only the file has: the user's own columns, and the lines whose rows are gone. */
    lp_texts extra_columns, field_names;
    lp_buffer lost; /* Of lp_lost_line. */
    bool has_byte_order_mark;
};

LP_DEFINE_RELEASE(lp_answers)

/* Appends a question with copies of its texts, without looking whether the row is there. */
lp_status lp_answers_add(lp_context *ctx, lp_answers *answers, lp_question question);
/* Answers or reopens the question at `index`. */
lp_status lp_answers_fill(lp_context *ctx, lp_answers *answers, size_t index, const char *label);
/* Signs the question at `index`, or with NULL unsigns it. */
lp_status lp_answers_sign(lp_context *ctx, lp_answers *answers, size_t index,
                          const char *annotator);
/* Drops the questions whose row is LP_UNMATCHED; the others keep their order. */
void lp_answers_sweep(lp_answers *answers);
/* For each of the pool's rows, whether there is a question about it. */
lp_status lp_answers_mark(lp_context *ctx, lp_arena *arena, const lp_answers *answers, size_t rows,
                          bool **asked);
/* The distinct rows of the questions that train, open or not, in ascending order. */
lp_status lp_answers_training_rows(lp_context *ctx, lp_arena *arena, const lp_answers *answers,
                                   int32_t **rows, size_t *count);
/* The same questions and answers, without what only the file has. */
lp_status lp_answers_copy(lp_context *ctx, const lp_answers *answers, lp_answers **copy);
/* The same with that too, which stays the original's and must outlive the copy. */
lp_status lp_answers_borrow(lp_context *ctx, const lp_answers *answers, lp_answers **copy);
/* Fails for a label that could not be read back. */
lp_status lp_label_check(lp_context *ctx, const char *label);
/* Fails if there are more classes than could be read back. */
lp_status lp_answers_check_classes(lp_context *ctx, const lp_answers *answers);
/* Fails if a question is about a row that the data does not have. */
lp_status lp_answers_check(lp_context *ctx, const lp_answers *answers, const lp_data *data);
/* Every labelled row of the data, as an answer. */
lp_status lp_answers_from_labels(lp_context *ctx, const lp_data *data, lp_answers **answers);

typedef struct lp_question_tally {
    size_t asked, answered;
} lp_question_tally;

lp_question_tally lp_answers_tally(const lp_answers *answers, lp_purpose purpose);
/* Whether the answers that train name two classes or more, as a fit needs. */
bool lp_answers_differ(const lp_answers *answers, const lp_data *data);
size_t lp_answers_open(const lp_answers *answers);

static inline bool lp_question_trains(const lp_question *question) {
    return question->label && question->purpose == LP_TRAIN;
}

static inline bool lp_question_is_open(const lp_question *question) {
    return !question->label && question->purpose != LP_MIXED;
}
