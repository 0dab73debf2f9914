/* The committee's learners. Each is fitted to the answers in one view, and can score every answer
 * as if it had not seen it, which is what tells the committee how far to trust it. None is saved:
 * they hold the answered rows. */
#pragma once

#include "base/choices.h"
#include "base/matrix.h"

typedef struct lp_examples {
    lp_rows rows;
    const int32_t *classes; /* One for each of `rows`, in their order. */
    size_t class_count;
    const float *importance; /* Of each column, if an earlier learner of this view has found it. */
} lp_examples;

/* Scores have a padded row for each row. A softmax at some temperature makes them probabilities. */
typedef struct lp_learned {
    const void *state;
    lp_matrix held_out; /* Of the examples. */
    float *importance;  /* NULL, or for each column; they add up to 1. */
} lp_learned;

typedef struct lp_learner {
    lp_choice choice;
    bool needs_columns; /* It suits only a view whose columns each mean something. */
    bool needs_importance;
    size_t most_examples;
    /* `held_out` is there, and zeroed. */
    lp_status (*fit)(lp_context *ctx, lp_arena *arena, const lp_examples *examples,
                     lp_learned *learned);
    lp_status (*score)(lp_context *ctx, const void *state, const lp_rows *rows, lp_matrix *scores);
} lp_learner;

/* In the order in which they are fitted. */
extern const lp_choices lp_learners;
extern const lp_learner lp_learner_forest, lp_learner_kernel, lp_learner_weighted,
    lp_learner_linear;

/* Fits the learner to as many of the examples as it takes, and scores them all. */
lp_status lp_learn(lp_context *ctx, lp_arena *arena, const lp_learner *learner,
                   const lp_examples *examples, lp_learned *learned);
/* Zeroed scores for so many rows. */
lp_status lp_class_scores_new(lp_context *ctx, lp_arena *arena, size_t rows, size_t classes,
                              lp_matrix *scores);
