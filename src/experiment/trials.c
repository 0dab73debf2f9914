#include "experiment/trials.h"

#include "experiment/run.h"
#include "session/options.h"

/* Each worker holds a few copies' worth of features; together they should stay within this. */
static const double working_bytes = 4e9, copies = 4;

/* The work on the batches of one kind of features. */
typedef struct shift {
    const lp_sweep *sweep;
    const lp_dealer *dealer;
    const lp_prepared *prepared;
    const lp_options *options; /* Of one of them. */
    size_t end;                /* Of those batches. */
    size_t held;               /* One that was dealt and is not begun, or `end`. */
    lp_context *ctx;
    lp_status status; /* The first failure, whose message is in `ctx`. */
} shift;

/* The accuracy of naming the first of the classes for every row; NaN without data. */
static lp_status score_first_class(lp_context *ctx, const lp_data *data, const lp_classes *classes,
                                   double *accuracy) {
    lp_tally tally = {0};
    if (data) {
        LP_SCRATCH(scratch);
        int32_t *zeros;
        LP_NEW(ctx, &scratch, zeros, data->values.rows);
        LP_TRY(lp_tally_labels(ctx, data, classes, zeros, &tally));
    }
    *accuracy = lp_tally_accuracy(tally);
    return LP_OK;
}

static lp_status run_trial(lp_context *ctx, lp_session *session, const lp_trial *trial,
                           lp_outcome *outcome) {
    const lp_data *data = session->data;
    double mark = lp_clock();
    ctx->seed = trial->seed;
    LP_AUTO(lp_answers_release) lp_answers *labels = NULL;
    if (trial->setup->every_label)
        LP_TRY(lp_answers_from_labels(ctx, data, &labels));
    LP_RUN(run);
    LP_SNAPSHOT(now);
    LP_TRY(lp_run_answer(ctx, session, &trial->setup->options, labels, &run));
    LP_TRY(lp_session_look(ctx, session, &now));
    /* Answers of one class make no classifier. Leaving such a trial out would flatter the method,
     * so it scores as that class for every row. */
    if (now.classes.names.count == 1) {
        outcome->answers = now.answers->count;
        LP_TRY(score_first_class(ctx, data, &now.classes, &outcome->pool_accuracy));
        LP_TRY(score_first_class(ctx, data->test, &now.classes, &outcome->test_accuracy));
    } else {
        LP_TRY(lp_run_score(ctx, session, &run));
        outcome->answers = run.answers;
        outcome->pool_accuracy = lp_tally_accuracy(run.pool.accuracy.tally);
        outcome->test_accuracy = lp_tally_accuracy(run.test.accuracy.tally);
    }
    outcome->seconds = lp_lap(&mark);
    return LP_OK;
}

static size_t take_batch(shift *s) {
    size_t batch;
#pragma omp critical(lp_dealer)
    {
        batch = s->status != LP_OK ? s->end
                : s->held < s->end ? s->held
                                   : s->dealer->deal(s->dealer->user, s->end);
        s->held = s->end;
    }
    return batch;
}

static lp_status work(lp_context *ctx, shift *s) {
    LP_AUTO(lp_session_release) lp_session *session = NULL;
    LP_TRY(lp_session_open_prepared(ctx, s->prepared, s->options, NULL, &session));
    for (size_t batch; (batch = take_batch(s)) < s->end;)
        for (size_t i = 0; i < s->sweep->batches[batch].count; i++) {
            const lp_trial *trial = s->sweep->batches[batch].trials[i];
            lp_outcome outcome;
            lp_status status;
            LP_TRY(run_trial(ctx, session, trial, &outcome));
#pragma omp critical(lp_dealer)
            status = s->dealer->collect(ctx, s->dealer->user, (size_t)(trial - s->sweep->trials),
                                        outcome);
            LP_TRY(status);
        }
    return LP_OK;
}

static void start_worker(shift *s, int threads) {
    lp_context own = {.threads = threads};
    const lp_status status = work(&own, s);
#pragma omp critical(lp_dealer)
    if (s->status == LP_OK)
        s->status = lp_context_adopt(s->ctx, &own, status);
}

static bool needs_graph(const shift *s) {
    for (const lp_batch *batch = &s->sweep->batches[s->held]; batch < s->sweep->batches + s->end;
         batch++)
        for (size_t i = 0; i < batch->count; i++)
            if (lp_options_need_graph(&batch->trials[i]->setup->options))
                return true;
    return false;
}

/* A thread for each trial beats all threads on one, if there are enough trials and memory. */
static int count_workers(const lp_context *ctx, const shift *s) {
    const lp_matrix *features = &s->prepared->features;
    size_t batches = 0;
    for (size_t batch = s->held; batch < s->end; batch++)
        batches += !s->sweep->batches[batch].trials[0]->setup->every_label;
    const size_t affordable =
        (size_t)(working_bytes / (copies * (double)(features->rows * lp_row_size(features))));
    const int workers = (int)lp_min(lp_min(batches, affordable), (size_t)ctx->threads);
    return 2 * workers > ctx->threads ? workers : 1;
}

static lp_status run_shift(lp_context *ctx, shift *s) {
    LP_AUTO(lp_prepared_release) lp_prepared *prepared = NULL;
    s->options = &s->sweep->batches[s->held].trials[0]->setup->options;
    LP_TRY(lp_prepared_new(ctx, s->sweep->data, s->options, needs_graph(s), &prepared));
    s->prepared = prepared;
    const int workers = count_workers(ctx, s);
    if (workers == 1) {
        start_worker(s, ctx->threads);
    } else {
#pragma omp parallel num_threads(workers)
        start_worker(s, 1);
    }
    return s->status;
}

static size_t features_of(const lp_sweep *sweep, size_t batch) {
    return sweep->batches[batch].trials[0]->setup->same_features;
}

lp_status lp_trials_run(lp_context *ctx, const lp_sweep *sweep, const lp_dealer *dealer) {
    for (size_t first = 0, end = 0; first < sweep->batch_count; first = end) {
        while (end < sweep->batch_count && features_of(sweep, end) == features_of(sweep, first))
            end++;
        shift s = {.sweep = sweep,
                   .dealer = dealer,
                   .end = end,
                   .held = dealer->deal(dealer->user, end),
                   .ctx = ctx};
        if (s.held < end)
            LP_TRY(run_shift(ctx, &s));
    }
    return LP_OK;
}
