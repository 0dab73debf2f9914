/* Running a sweep's trials. Features and graph are made once, and each trial is a whole run. */
#pragma once

#include "experiment/sweep/sweep.h"

/* Where batches come from and outcomes go: this process or another. One call comes at a time. */
typedef struct lp_dealer {
    size_t (*deal)(void *user, size_t end); /* As lp_sweep_deal. */
    lp_status (*collect)(lp_context *ctx, void *user, size_t trial, lp_outcome outcome);
    void *user;
} lp_dealer;

/* Runs batches until the dealer has no more. Of the sweep it reads only the plan. */
lp_status lp_trials_run(lp_context *ctx, const lp_sweep *sweep, const lp_dealer *dealer);
