/* The last stage: a classifier that is trained on the answers and the labels that were kept. */
#pragma once

#include "answers/answers.h"
#include "model/model.h"
#include "model/workspace.h"
#include "propagate/propagate.h"

/* A pool after propagation. The arrays have an entry for each row. */
typedef struct lp_labelling {
    const lp_answers *answers;
    const lp_classes *classes;
    size_t learned; /* So many of the first classes have answers that train. */
    const int32_t *answer_of;
    const lp_spread *spread;

} lp_labelling;

lp_status lp_train_model(lp_context *ctx, lp_workspace *work, const lp_options *options,
                         const lp_labelling *pool, lp_model **model);
