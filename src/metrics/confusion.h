/* Predictions against true labels: the one place where accuracy is counted. */
#pragma once

#include "dataset/data.h"
#include "metrics/tally.h"

/* A row that is predicted as this does not count. One predicted as LP_NO_CLASS counts as wrong. */
enum { LP_UNJUDGED = LP_NO_CLASS - 1 };

/* The data's labels, numbered as a predictor numbers its classes. */
typedef struct lp_truth {
    lp_classes classes; /* The predictor's, then in natural order those that only the data has. */
    int32_t *of_row;    /* LP_NO_CLASS for a row without a label, which does not count. */
} lp_truth;

lp_status lp_truth_new(lp_context *ctx, lp_arena *arena, const lp_data *data,
                       const lp_classes *classes, lp_truth *truth);

typedef struct lp_class_counts {
    size_t actual, predicted, right;
} lp_class_counts;

typedef struct lp_accuracy {
    lp_tally tally;
    /* NaN if no row counts. The first two are as in scikit-learn. */
    double balanced;       /* The mean recall of the classes that have rows. */
    double macro_f1;       /* The mean F1 of those that have rows or are predicted. */
    double majority_share; /* The accuracy of always naming the largest class. */
} lp_accuracy;

typedef struct lp_confusion {
    const lp_data *data;
    lp_prediction prediction;
    lp_truth truth;
    lp_class_counts *counts; /* For each of the truth's classes. */
    lp_accuracy accuracy;
} lp_confusion;

/* `prediction` numbers its classes as `classes` does, and must outlive the result. */
lp_status lp_confusion_count(lp_context *ctx, lp_arena *arena, const lp_data *data,
                             const lp_classes *classes, lp_prediction prediction,
                             lp_confusion *confusion);
/* The same, for those who need only the tally. */
lp_status lp_tally_labels(lp_context *ctx, const lp_data *data, const lp_classes *classes,
                          const int32_t *predicted, lp_tally *tally);

/* Whether always naming the largest of several classes would do as well. */
static inline bool lp_no_better_than_majority(const lp_accuracy *accuracy) {
    return accuracy->tally.count && accuracy->majority_share < 1 &&
           lp_tally_accuracy(accuracy->tally) <= accuracy->majority_share;
}

/* These are NaN where no row is there to judge by. */

static inline double lp_precision(lp_class_counts counts) {
    return (double)counts.right / (double)counts.predicted;
}

static inline double lp_recall(lp_class_counts counts) {
    return (double)counts.right / (double)counts.actual;
}

static inline double lp_f1(lp_class_counts counts) {
    return 2 * (double)counts.right / (double)(counts.actual + counts.predicted);
}
