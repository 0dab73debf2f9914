/* Logistic regression with scikit-learn's objective and stopping rule: the mean log-loss plus
 * |w|^2 / (2 C n), the intercept not penalised, until no entry of its gradient exceeds the
 * tolerance. */
#pragma once

#include "classify/linear.h"

typedef struct lp_logistic_options {
    lp_link link;
    double c, tolerance;
} lp_logistic_options;

lp_logistic_options lp_logistic_defaults(lp_link link);

/* lp_linear_predict reads the result. */
lp_status lp_logistic_train(lp_context *ctx, const lp_training *training,
                            const lp_logistic_options *options, lp_store *store);
