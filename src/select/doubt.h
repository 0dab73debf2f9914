/* Which answers are likely to be slips. */
#pragma once

#include "select/select.h"

typedef struct lp_doubt {
    size_t row;
    const char *label;     /* The answer. */
    const char *suggested; /* What the neighbouring answers favour, which may be the same. */
    float doubt; /* From 0, if they all agree with it, to 1, if all name one other class. */
} lp_doubt;

typedef struct lp_doubts {
    lp_doubt *at; /* One for each answered row that trains, the most doubtful first. */
    size_t count;
    size_t strong; /* So many of the first are worth interrupting a person for. */
} lp_doubts;

lp_status lp_doubts_find(lp_context *ctx, lp_arena *arena, lp_prepared *prepared,
                         const lp_options *options, const lp_answers *answers, lp_doubts *doubts);
