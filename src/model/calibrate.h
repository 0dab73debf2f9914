/* Making a model's confidence mean something, with no labels but the answers. */
#pragma once

#include "model/fit.h"

/* Estimates the share of wrong labels from how the answers lie in `space`, and tempers the fit's
 * model to match. `graph` is the one that the labels were propagated on, or NULL. */
lp_status lp_calibrate(lp_context *ctx, const lp_matrix *features, const lp_matrix *space,
                       const lp_graph *graph, lp_fit *fit);
