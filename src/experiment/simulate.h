/* The data's labels, standing in for a person. */
#pragma once

#include "session/session.h"

/* Asks up to `count` questions and answers them, the options' share of them wrongly. `*asked` says
 * how many there were. */
lp_status lp_simulate_round(lp_context *ctx, lp_session *session, size_t count, size_t *asked);
/* The options' budget, in their rounds. */
lp_status lp_simulate(lp_context *ctx, lp_session *session);
