/* Laying a sweep out: its data sets, its methods, their trials, and the order to run them in. */
#pragma once

#include "experiment/sweep/sweep.h"

enum { LP_MOST_SUBJECTS = 200, LP_MOST_TRIALS = 1000000 };

/* Of the request, only the data and the methods are read; they must outlive the sweep. The seeds
 * run from the context's on. */
lp_status lp_sweep_plan(lp_context *ctx, lp_arena *arena, const lp_design *design,
                        const lp_sweep_request *request, lp_sweep *sweep);
