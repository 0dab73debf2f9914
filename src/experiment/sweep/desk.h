/* A sweep's books: it deals the batches, records and logs the outcomes, and tells of the progress.
 */
#pragma once

#include "experiment/sweep/trial_log.h"
#include "experiment/sweep/trials.h"

#include <pthread.h>

typedef struct lp_desk {
    lp_dealer dealer;
    const lp_context *ctx;
    pthread_t owner; /* The only thread on which the context's callbacks are called. */
    lp_sweep *sweep;
    lp_trial_log log; /* Has no stream without a folder. */
    double started, noted, spent_before;
} lp_desk;

/* Declares a desk that is closed at the end of the enclosing scope. */
#define LP_DESK(name) LP_AUTO(lp_desk_close) lp_desk name = {0}

/* Resumes from the folder, unless that is NULL. */
lp_status lp_desk_open(lp_context *ctx, lp_sweep *sweep, const char *folder, lp_desk *desk);
void lp_desk_close(lp_desk *desk);
