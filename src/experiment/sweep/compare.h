/* Trials that were computed elsewhere. Their methods join a sweep before its grid is laid out, and
 * their results after that. */
#pragma once

#include "experiment/sweep/sweep.h"

typedef struct lp_foreign {
    lp_trial_file file;
    lp_classes methods;
    int32_t *method_of; /* For each row. */
} lp_foreign;

lp_status lp_foreign_read(lp_context *ctx, lp_arena *arena, const char *path, lp_foreign *foreign);
/* Its methods are the sweep's last. Rows of other data, budgets or seeds are left out with a note.
 */
lp_status lp_foreign_record(lp_context *ctx, const lp_foreign *foreign, lp_sweep *sweep);
