/* From answers to a label for every row, and a model. */
#pragma once

#include "answers/answers.h"
#include "model/model.h"
#include "model/workspace.h"
#include "propagate/propagate.h"

#include <stdatomic.h>

/* The arrays have an entry for each pool row. Once it has its model a fit never changes, and so may
 * be shared.
 */
struct lp_fit {
    lp_arena arena;
    atomic_size_t sharers; /* Besides its first owner. */
    lp_answers *answers;   /* A copy of those that it was made from. */
    /* The first `learned` are those of the answers that train, in natural order. Only audits name
     * the rest. */
    lp_classes classes;
    size_t learned;
    int32_t *answer_of; /* Of the answers that train. */
    lp_spread spread;   /* Before the percentile. */
    lp_source *sources;
    lp_prediction result;
    lp_prediction unaudited; /* If an audit has answers, the result before they were put in. */
    lp_audit audit;
    double estimated_accuracy;
    float *importance; /* NULL, or how much each column of a table's values tells of the class. */
    lp_model *model;   /* May be NULL until lp_fit_train. */
    double propagate_seconds, train_seconds;
};

LP_DEFINE_RELEASE(lp_fit)

/* Labels the pool, under options that are known to be sound. It trains no model unless that takes
 * one. */
lp_status lp_fit_new(lp_context *ctx, lp_workspace *work, const lp_options *options,
                     const lp_answers *answers, lp_fit **fit);
/* Gives the fit its model, if it has none. */
lp_status lp_fit_train(lp_context *ctx, lp_workspace *work, const lp_options *options, lp_fit *fit);
/* A fit that stops after propagation: it has no model and no result. */
lp_status lp_fit_spread(lp_context *ctx, lp_workspace *work, const lp_options *options,
                        const lp_answers *answers, lp_fit **fit);

/* The same fit, for one more owner to free. */
static inline lp_fit *lp_fit_share(lp_fit *fit) {
    fit->sharers++;
    return fit;
}

extern const char *const lp_source_names[];
