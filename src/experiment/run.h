/* One run of the main job, with its scores. The data's labels are read here and nowhere else in
 * the pipeline: to stand in for a person, and to score. */
#pragma once

#include "metrics/tally.h"
#include "model/fit.h"

typedef enum lp_answerer { LP_FROM_PERSON, LP_FROM_SOME_LABELS, LP_SIMULATED } lp_answerer;

typedef struct lp_run {
    lp_arena arena;
    const lp_data *data;
    lp_options options;
    lp_answerer answerer;
    const lp_answers *answers;
    lp_answers *own_answers;
    lp_fit *fit;
    lp_prediction test_prediction; /* All NULL without a test set. */

    size_t sources[LP_UNREACHED + 1]; /* Rows of each. */
    /* Each counts no rows if it cannot be known. `trained` is the answers and propagated labels. */
    lp_tally trained, pool, test, audit;
    double select_seconds, score_seconds;
} lp_run;

/* Declares a run that is cleared at the end of the enclosing scope. */
#define LP_RUN(name) LP_AUTO(lp_run_clear) lp_run name = {0}

/* `answers` must outlive the run. If it is NULL, the labels of a partly labelled pool are the
 * answers, and those of a wholly labelled one answer a selection. */
lp_status lp_run_once(lp_context *ctx, lp_prepared *prepared, const lp_options *options,
                      const lp_answers *answers, lp_run *run);
void lp_run_clear(lp_run *run);

/* Fails unless the data's labels can stand in for answers. Cheap, so call it before preparing. */
lp_status lp_run_check_labels(lp_context *ctx, const lp_data *data);

/* Answers the open questions from the data's labels, a share `noise` of them wrongly. */
lp_status lp_simulate_answers(lp_context *ctx, const lp_data *data, double noise,
                              lp_answers *answers);

/* Compares predicted classes with the data's labels, over the labelled rows. */
lp_tally lp_tally_labels(const lp_data *data, const lp_classes *classes, const int32_t *predicted);
