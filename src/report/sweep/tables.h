/* A sweep's figures as tables. Of several data sets, each row names its own. */
#pragma once

#include "experiment/sweep/ranks.h"
#include "render/table.h"

typedef struct lp_sweep_tables {
    lp_table accuracy, cost, differences;
    lp_table ranks; /* Empty for one data set. */
} lp_sweep_tables;

lp_status lp_sweep_tabulate(lp_context *ctx, lp_arena *arena, const lp_findings *findings,
                            lp_sweep_tables *tables);

typedef struct lp_score_text {
    char text[40];
} lp_score_text;

/* Such as "Test accuracy", where `what` is "accuracy". The subject may be NULL, for all of them. */
lp_score_text lp_score_title(const lp_sweep *sweep, const lp_sweep_subject *subject,
                             const char *what);
const char *lp_step_title(const lp_sweep *sweep);
