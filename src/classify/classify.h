/* Classifiers. A method keeps what it learned in a store, from which it can predict. */
#pragma once

#include "base/choices.h"
#include "base/store.h"

typedef struct lp_training {
    lp_rows rows;
    const int32_t *classes; /* One for each of `rows`, in their order. */
    size_t class_count;     /* At least 2. */
    float scale;            /* The method behaves as if the features were multiplied by this. */
    size_t guessed; /* So many of the last rows have propagated labels, and may be sampled. */
} lp_training;

/* How many propagated rows near the borders, and how many others, are enough for so many classes.
 */
static inline size_t lp_guessed_share(size_t classes) {
    return 1000 * lp_min(classes, 10);
}

typedef struct lp_classifier {
    lp_choice choice;
    lp_status (*train)(lp_context *ctx, const lp_training *training, lp_store *store);
    /* Fills `probabilities`, which is zeroed and has a line for each row and a column for each
     * class. The store may come from a file, so its sizes are checked. */
    lp_status (*predict)(lp_context *ctx, const lp_store *store, const lp_matrix *x,
                         lp_matrix *probabilities);
} lp_classifier;

extern const lp_choices lp_classifiers;
extern const lp_classifier lp_classifier_logistic, lp_classifier_ovr, lp_classifier_newton,
    lp_classifier_landmarks;

/* These only predict; the toolbox fills their stores. */
extern const lp_classifier lp_classifier_vote, lp_classifier_mixture;

/* Says in the store which method predicts from it. */
lp_status lp_classifier_name(lp_context *ctx, const lp_classifier *method, lp_store *store);
/* A stored line of `count` classes, each checked to be below `class_count`. */
lp_status lp_classes_load(lp_context *ctx, const lp_store *store, const char *name, size_t count,
                          size_t class_count, const int32_t **classes);

lp_status lp_classifier_train(lp_context *ctx, const char *name, const lp_training *training,
                              lp_store *store);
/* By the method that was trained into the store. The first of equally likely classes wins. */
lp_status lp_classifier_predict(lp_context *ctx, const lp_store *store, const lp_matrix *x,
                                size_t class_count, lp_prediction prediction);

/* Gives each row its likeliest class. Classes beyond the matrix's columns get no probability. */
void lp_prediction_decide(const lp_matrix *probabilities, size_t class_count,
                          lp_prediction prediction);

/* The part of a prediction's arrays from row `first` on. */
static inline lp_prediction lp_prediction_from(lp_prediction all, size_t first, size_t classes) {
    return (lp_prediction){all.classes + first, all.confidence + first,
                           all.probabilities ? all.probabilities + first * classes : NULL};
}
