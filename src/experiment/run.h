/* One run of the main job, with its scores. The data's labels are read here and nowhere in the
 * session: to stand in for a person, and to score. */
#pragma once

#include "metrics/confusion.h"
#include "session/session.h"

typedef enum lp_answerer { LP_FROM_PERSON, LP_FROM_SOME_LABELS, LP_SIMULATED } lp_answerer;

typedef struct lp_run {
    lp_arena arena;
    const lp_data *data;
    const lp_prepared *prepared; /* The session's. */
    lp_options options;
    lp_answerer answerer;
    lp_fit *fit;
    size_t sources[LP_UNREACHED + 1]; /* Rows of each. */
    size_t answers;                   /* Rows whose answers trained. */
    /* Each counts no rows if it cannot be known. */
    lp_tally trained; /* The answers and the propagated labels. */
    lp_confusion pool, test;
    double select_seconds, score_seconds;
} lp_run;

/* Declares a run that is cleared at the end of the enclosing scope. */
#define LP_RUN(name) LP_AUTO(lp_run_clear) lp_run name = {0}

/* Restarts a session that has no file, and gives it answers. If `answers` is NULL, the labels of a
 * partly labelled pool are the answers, and those of a wholly labelled one answer its questions. */
lp_status lp_run_answer(lp_context *ctx, lp_session *session, const lp_options *options,
                        const lp_answers *answers, lp_run *run);
/* Completes a run, which may be all zero, with the session's result and its scores. */
lp_status lp_run_score(lp_context *ctx, lp_session *session, lp_run *run);
/* Both. Simulated answers that all name one class lead to questions beyond the budget. */
lp_status lp_run_once(lp_context *ctx, lp_session *session, const lp_options *options,
                      const lp_answers *answers, lp_run *run);
/* The same, with so many random rows of each true class as the answers. */
lp_status lp_run_per_class(lp_context *ctx, lp_session *session, const lp_options *options,
                           size_t per_class, lp_run *run);
void lp_run_clear(lp_run *run);

/* What the run is judged by: the test set, else the pool. NULL if neither has labels. */
static inline const lp_accuracy *lp_run_accuracy(const lp_run *run) {
    return run->test.accuracy.tally.count   ? &run->test.accuracy
           : run->pool.accuracy.tally.count ? &run->pool.accuracy
                                            : NULL;
}
