/* What a sweep is asked to do, from its options as they were typed. */
#pragma once

#include "experiment/protocol.h"

enum { LP_MOST_SETUPS = 2000 };

/* What a trial is scored by. The last two are of the test set, else of the pool. */
typedef enum lp_score {
    LP_POOL_ACCURACY,
    LP_TEST_ACCURACY,
    LP_BALANCED,
    LP_F1,
    LP_SCORES
} lp_score;

typedef struct lp_measure {
    lp_choice choice;
    const char *title;
    lp_score pool, test; /* For data without a test set, and with one. */
} lp_measure;

typedef struct lp_design {
    lp_options *methods; /* The cross product of all but the budgets; some may be the same. */
    size_t method_count;
    size_t *steps; /* The budgets, or the rows of each class, rising. */
    size_t step_count;
    bool default_steps, per_class, curve;
    double test_fraction;
    size_t repeats;
    const char *measure_name;
    const lp_measure *measure;
    const char *compare; /* NULL, or a file of trials. */
    double target;       /* 0 for the default. */
    double seconds_per_label, hourly_rate;
} lp_design;

/* A sweep takes these, lp_protocol_settings and lp_option_settings. */
extern const lp_setting lp_design_settings[];

lp_status lp_design_read(lp_context *ctx, lp_arena *arena, lp_givens givens, lp_design *design);
