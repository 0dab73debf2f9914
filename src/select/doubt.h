/* Which answers are likely to be slips. */
#pragma once

#include "model/fit.h"

struct lp_doubts {
    lp_arena arena;
    lp_texts classes;
    lp_doubt *at; /* One for each answered row that trains, the most doubtful first. */
    size_t count;
    size_t strong;         /* So many of the first. */
    size_t worth_checking; /* The strong ones, and at least a few. */
};

LP_DEFINE_RELEASE(lp_doubts)

/* `fit` is NULL, or the one to these answers. While they name one class, none is listed. */
lp_status lp_doubts_find(lp_context *ctx, lp_workspace *work, const lp_options *options,
                         const lp_answers *answers, const lp_fit *fit, lp_doubts **doubts);
