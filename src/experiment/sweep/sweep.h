/* A labelling-cost experiment: every method at every budget on every data set, each with the same
 * series of seeds. This is its grid and its results so far. plan.h lays it out, trials.h runs it,
 * and costs.h and ranks.h sum it up. */
#pragma once

#include "experiment/sweep/columns.h"

#include <labelprop/sweep.h>

/* A data set of the sweep. */
typedef struct lp_sweep_subject {
    const lp_data *data;
    const char *name;
    uint64_t digest;
    const char *fingerprint;     /* The digest, as trials.csv has it. */
    size_t pool_rows, test_rows; /* Without test rows, trials are judged by the pool. */
    lp_score score;
} lp_sweep_subject;

typedef struct lp_method {
    const char *name; /* What sets it apart from the others. */
    lp_options options;
    const lp_own_method *own; /* NULL unless it is the caller's. */
    bool foreign;             /* Its trials come from a file, which may lack some. */
    size_t ceiling;           /* Among each data set's; LP_NO_CEILING if it has none. */
} lp_method;

#define LP_NO_CEILING SIZE_MAX

typedef struct lp_outcome {
    size_t answers;
    double scores[LP_SCORES]; /* NaN where one is not known. */
    double seconds;
} lp_outcome;

typedef struct lp_trial {
    struct lp_setup *setup;
    uint32_t seed;
    bool done;
    lp_outcome outcome;
} lp_trial;

typedef struct lp_setup {
    const lp_sweep_subject *subject;
    const lp_method *method;
    size_t step;
    bool every_label; /* A ceiling: it trains on the whole pool. */
    lp_options options;
    const char **cells; /* Of trials.csv, for the setting. */
    lp_trial *trials;   /* By rising seed. */
    size_t trial_count, finished;
    double seconds; /* Of the finished ones. */
} lp_setup;

/* Trials that share a selection or continue one another, and so are run in a row by one worker. */
typedef struct lp_batch {
    lp_trial **trials;
    size_t count;
    size_t shift; /* Those that share their preparation have the same. */
} lp_batch;

typedef struct lp_sweep {
    lp_design design;
    uint32_t seed; /* Of the first trials. */
    uint64_t plan_digest;

    lp_sweep_subject *subjects;
    lp_method *methods;
    size_t subject_count, method_count, ceiling_count;
    lp_setup *setups; /* lp_sweep_setup finds them. The ceilings follow. */
    size_t setup_count;
    lp_trial *trials; /* Of all these. */

    lp_batch *batches; /* Shift by shift, the largest budgets first. */
    size_t batch_count, dealt;
    /* Without the ceilings and foreign trials. */
    size_t trial_count, finished;
    double spent;
} lp_sweep;

static inline lp_setup *lp_sweep_setup(const lp_sweep *sweep, size_t subject, size_t method,
                                       size_t step) {
    return sweep->setups + (subject * sweep->method_count + method) * sweep->design.step_count +
           step;
}

/* It has no trials if the data has no test rows. */
static inline lp_setup *lp_sweep_ceiling(const lp_sweep *sweep, size_t subject, size_t ceiling) {
    return sweep->setups + sweep->setup_count + subject * sweep->ceiling_count + ceiling;
}

/* Whether the setup's trials count as the sweep's work, and go to trials.csv. */
static inline bool lp_setup_is_logged(const lp_setup *setup) {
    return !setup->every_label && !setup->method->foreign;
}

/* By the sweep's measure; NaN for a trial that is missing. */
double lp_trial_score(const lp_trial *trial);
/* The setup's trial that has the seed in this cell, or NULL. */
lp_trial *lp_setup_trial(const lp_setup *setup, const char *seed);
/* The figures in a row of cells, which are NaN or 0 where one is blank. False if one is out of its
 * range, or the subject's score is not there. */
bool lp_outcome_read(const char *const *cells, const lp_sweep_subject *subject,
                     lp_outcome *outcome);

/* The next batch that has trials to run, or `end` if there is none before that. */
size_t lp_sweep_deal(lp_sweep *sweep, size_t end);
void lp_sweep_record(lp_sweep *sweep, lp_trial *trial, lp_outcome outcome);
/* An estimate of the seconds that the open trials will add to `spent`. */
double lp_sweep_seconds_left(const lp_sweep *sweep);
/* Fails if committing the outputs would replace a file that the sweep has read. */
lp_status lp_sweep_spare(lp_context *ctx, const lp_sweep *sweep, const lp_outputs *outputs);
