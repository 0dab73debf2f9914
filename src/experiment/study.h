/* What a run's report shows beyond the run itself. */
#pragma once

#include "experiment/gains.h"
#include "toolbox/pool_map.h"

typedef struct lp_study {
    const lp_run *run;
    lp_gains gains;
    lp_pool_map map; /* With the answers marked. */
} lp_study;

/* Trains a few more classifiers, and lays the map out. */
static inline lp_status lp_study_run(lp_context *ctx, lp_arena *arena, const lp_run *run,
                                     lp_study *study) {
    study->run = run;
    LP_TRY(lp_gains_measure(ctx, arena, run, &study->gains));
    return lp_pool_map_new(ctx, arena, run->prepared, &run->fit->classes, run->fit->answer_of,
                           &study->map);
}
