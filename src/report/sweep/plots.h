/* A sweep's plots. One budget makes no curves, so its methods are drawn as bars. */
#pragma once

#include "experiment/sweep/ranks.h"
#include "render/plot.h"

/* A plot for each data set: of the scores, or of the errors that they leave. */
lp_status lp_sweep_panels(lp_context *ctx, lp_arena *arena, const lp_findings *findings,
                          bool errors, lp_plot **panels);
lp_status lp_sweep_rank_plot(lp_context *ctx, lp_arena *arena, const lp_findings *findings,
                             lp_plot *plot);
