/* The data's labels, standing in for a person. The options' share of the answers is wrong. */
#pragma once

#include "experiment/own.h"

/* Asks up to `count` questions and answers them. `*asked` says how many there were. `own` is NULL,
 * or a method that may choose them in place of the options' selection. */
lp_status lp_simulate_round(lp_context *ctx, lp_session *session, const lp_own_method *own,
                            size_t count, size_t *asked);
/* The same, in the options' rounds. */
lp_status lp_simulate(lp_context *ctx, lp_session *session, const lp_own_method *own, size_t count);
/* Answers so many random rows of each class. */
lp_status lp_simulate_per_class(lp_context *ctx, lp_session *session, size_t per_class);
