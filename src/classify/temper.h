/* A classifier that trained on propagated labels is surer than it should be. Tempering flattens its
 * probabilities without changing their order: each is raised to a power below 1, and a share of the
 * whole is spread evenly. */
#pragma once

#include "base/store.h"

/* Stores the tempering under which these rows' mean confidence is 1 - `error`, or as near as
 * flattening can bring it. Only the first `classes` columns count. */
lp_status lp_temper_learn(lp_context *ctx, const lp_matrix *probabilities, size_t classes,
                          double error, lp_store *store);

/* In place. Does nothing if the store has no tempering. */
void lp_temper(const lp_context *ctx, const lp_store *store, lp_matrix *probabilities);
