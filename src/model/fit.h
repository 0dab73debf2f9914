/* From answers to a label for every row, and a model. */
#pragma once

#include "model/model.h"
#include "propagate/propagate.h"
#include "select/select.h"

/* The arrays have an entry for each pool row. */
struct lp_fit {
    lp_arena arena;
    lp_classes classes; /* Those of the answers, in natural order. */
    lp_model *model;
    int32_t *answer_of;
    lp_spread spread; /* Before the percentile. */
    lp_prediction result;
    lp_source *sources;
    double propagate_seconds, train_seconds;
};

LP_DEFINE_RELEASE(lp_fit)

/* A fit that stops after propagation: it has no model and no result. */
lp_status lp_fit_spread(lp_context *ctx, lp_prepared *prepared, const lp_options *options,
                        const lp_answers *answers, lp_fit **fit);

extern const char *const lp_source_names[];
