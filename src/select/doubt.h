/* Which answers are likely to be slips. */
#pragma once

#include "model/fit.h"

struct lp_doubts {
    lp_arena arena;
    lp_doubt *at; /* One for each answered row that trains, the most doubtful first. */
    size_t count;
    size_t strong;         /* So many of the first. */
    size_t worth_checking; /* The strong ones, and at least a few. */
};

LP_DEFINE_RELEASE(lp_doubts)

lp_status lp_doubts_find(lp_context *ctx, lp_workspace *work, const lp_options *options,
                         const lp_answers *answers, lp_doubts **doubts);
