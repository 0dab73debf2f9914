/* Poisson learning, in the steps that PoissonMBO takes it in. */
#pragma once

#include "propagate/scores.h"

/* The answers less their mean, within each part of the graph. */
lp_status lp_poisson_sources(lp_context *ctx, lp_arena *arena, const lp_seeds *seeds,
                             lp_scores *scores);
lp_status lp_poisson_scores(lp_context *ctx, lp_arena *arena, const lp_seeds *seeds,
                            lp_scores *scores);
