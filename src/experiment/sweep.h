/* A labelling-cost experiment: many settings, each run with the same series of seeds. This is its
 * plan and its results so far; trials.h runs it, and costs.h sums it up. */
#pragma once

#include "dataset/data.h"

enum { LP_MOST_SETUPS = 2000, LP_MOST_TRIALS = 1000000 };

typedef struct lp_setup {
    lp_options options;
    const char **values; /* Each of lp_option_settings, as text. */
    size_t method;
    bool every_label; /* A ceiling: it trains on the whole pool, once. */
    /* The first setups that have the same features, and the same selection from them. */
    size_t same_features, same_selection;
    size_t finished; /* Trials... */
    double seconds;  /* ...and their time. */
} lp_setup;

/* The setups that differ in their budget alone. */
typedef struct lp_method {
    const char *name; /* What sets it apart from the others. */
    const lp_options *options;
    size_t ceiling; /* A trial's number, if the sweep has a test set. */
} lp_method;

typedef struct lp_outcome {
    size_t answers;
    double pool_accuracy, test_accuracy, seconds;
} lp_outcome;

typedef struct lp_trial {
    lp_setup *setup;
    uint32_t seed;
    bool done;
    lp_outcome outcome;
} lp_trial;

/* Trials that share one selection, and so are best run in a row by one worker. */
typedef struct lp_batch {
    lp_trial **trials;
    size_t count;
} lp_batch;

typedef struct lp_sweep {
    const lp_data *data;
    bool has_test; /* If not, trials are judged by their pool accuracy. */
    uint64_t data_digest, plan_digest;
    size_t repeats, option_count;

    /* Trial t of setup s is trials[s * repeats + t]. The ceilings follow in both arrays. */
    lp_setup *setups;
    lp_trial *trials;
    size_t setup_count, trial_count, ceiling_count;
    lp_method *methods;
    size_t method_count;

    lp_batch *batches; /* Those of the same features lie together, the largest budgets first. */
    size_t batch_count, dealt;
    size_t finished; /* Trials, without the ceilings. */
    double spent;    /* Their seconds. */
} lp_sweep;

/* Plans `repeats` trials of each distinct setting, with seeds from the context's on. */
lp_status lp_sweep_plan(lp_context *ctx, lp_arena *arena, const lp_data *data,
                        const lp_options *settings, size_t count, size_t repeats, lp_sweep *sweep);

/* The next batch that has trials to run, or `end` if there is none before that. */
size_t lp_sweep_deal(lp_sweep *sweep, size_t end);
void lp_sweep_record(lp_sweep *sweep, lp_trial *trial, lp_outcome outcome);
/* An estimate of the seconds that the open trials will add to `spent`. */
double lp_sweep_seconds_left(const lp_sweep *sweep);

static inline double lp_sweep_accuracy(const lp_sweep *sweep, size_t trial) {
    const lp_outcome *outcome = &sweep->trials[trial].outcome;
    return sweep->has_test ? outcome->test_accuracy : outcome->pool_accuracy;
}
