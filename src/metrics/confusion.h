/* Predictions against true labels, class by class. */
#pragma once

#include "dataset/data.h"

typedef struct lp_class_counts {
    size_t actual, predicted, right;
} lp_class_counts;

typedef struct lp_confusion {
    lp_classes classes; /* The predictor's, then those that only the true labels have. */
    lp_class_counts *counts;
    int32_t *truth; /* Of each row; LP_NO_CLASS if it has no label, and so does not count. */
} lp_confusion;

/* `predicted` numbers its classes as `classes` does. */
lp_status lp_confusion_count(lp_context *ctx, lp_arena *arena, const lp_data *data,
                             const lp_classes *classes, const int32_t *predicted,
                             lp_confusion *confusion);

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
