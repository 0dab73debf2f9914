/* trials.csv: a line for each finished trial, from which an interrupted sweep resumes. */
#pragma once

#include "base/files/lock.h"
#include "experiment/sweep/sweep.h"

typedef struct lp_trial_log {
    lp_arena arena;
    const char *folder, *path, *lock_path;
    const char *copy; /* Where the old file was kept, if it had to be. */
    FILE *stream;
    lp_lock lock;
} lp_trial_log;

/* Records the trials of this sweep that the folder holds already. A file that has anything else is
 * kept under another name, so that nothing is mixed in and nothing lost. */
lp_status lp_trial_log_open(lp_context *ctx, const char *folder, lp_sweep *sweep,
                            lp_trial_log *log);
lp_status lp_trial_log_append(lp_context *ctx, lp_trial_log *log, const lp_trial *trial);
void lp_trial_log_close(lp_trial_log *log);

/* The whole file, in the plan's order. */
void lp_trials_print(FILE *stream, const lp_sweep *sweep);
