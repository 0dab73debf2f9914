#include "experiment/sweep/trials.h"

#include "experiment/run.h"
#include "experiment/simulate.h"
#include "session/options.h"

/* Each worker holds a few copies' worth of features; together they should stay within this. */
static const double working_bytes = 4e9, copies = 4;

/* The work on the batches that share a preparation. */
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

static void take_scores(const lp_run *run, lp_outcome *outcome) {
    const lp_accuracy *judged = lp_run_accuracy(run);
    outcome->scores[LP_POOL_ACCURACY] = lp_tally_accuracy(run->pool.accuracy.tally);
    outcome->scores[LP_TEST_ACCURACY] = lp_tally_accuracy(run->test.accuracy.tally);
    outcome->scores[LP_BALANCED] = judged->balanced;
    outcome->scores[LP_F1] = judged->macro_f1;
}

/* Scores what the caller's learner says or, if `own` is NULL, the first class for every row. */
static lp_status score_without_fit(lp_context *ctx, lp_session *session, const lp_own_method *own,
                                   const lp_snapshot *now, lp_run *run) {
    const lp_data *data = session->data;
    int32_t *said;
    LP_NEW(ctx, &run->arena, said, data->values.rows + (data->test ? data->test->values.rows : 0));
    if (own)
        LP_TRY(lp_own_learn(ctx, session, own, now, said));
    run->answers = now->answers->count;
    if (data->test)
        LP_TRY(lp_confusion_count(ctx, &run->arena, data->test, &now->classes,
                                  (lp_prediction){.classes = said + data->values.rows},
                                  &run->test));
    return lp_confusion_count(ctx, &run->arena, data, &now->classes,
                              (lp_prediction){.classes = said}, &run->pool);
}

static lp_status answer(lp_context *ctx, lp_session *session, const lp_design *design,
                        const lp_setup *setup) {
    const lp_own_method *own = setup->method->own;
    const size_t step = design->steps[setup->step];
    if (design->curve && setup->step)
        return lp_simulate(ctx, session, own, step - design->steps[setup->step - 1]);
    LP_AUTO(lp_answers_release) lp_answers *labels = NULL;
    if (setup->every_label)
        LP_TRY(lp_answers_from_labels(ctx, session->data, &labels));
    LP_TRY(lp_session_restart(ctx, session, &setup->options, labels));
    if (setup->every_label)
        return LP_OK;
    return design->per_class ? lp_simulate_per_class(ctx, session, step)
                             : lp_simulate(ctx, session, own, step);
}

static lp_status run_trial(lp_context *ctx, lp_session *session, const lp_design *design,
                           const lp_trial *trial, lp_outcome *outcome) {
    const lp_own_method *own = trial->setup->method->own;
    double mark = lp_clock();
    ctx->seed = trial->seed;
    LP_RUN(run);
    LP_SNAPSHOT(now);
    LP_TRY(answer(ctx, session, design, trial->setup));
    LP_TRY(lp_session_look(ctx, session, &now));
    /* Answers of one class make no classifier. Leaving such a trial out would flatter the method,
     * so it scores as that class for every row. */
    if (now.classes.names.count == 1)
        LP_TRY(score_without_fit(ctx, session, NULL, &now, &run));
    else if (own && own->learn)
        LP_TRY(score_without_fit(ctx, session, own, &now, &run));
    else
        LP_TRY(lp_run_score(ctx, session, &run));
    take_scores(&run, outcome);
    outcome->answers = run.answers;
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
            LP_TRY(run_trial(ctx, session, &s->sweep->design, trial, &outcome));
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

static bool is_own(const lp_setup *setup) {
    return setup->method->own;
}

static bool needs_graph(const lp_setup *setup) {
    return is_own(setup) || lp_options_need_graph(&setup->options);
}

static bool any(const shift *s, bool (*holds)(const lp_setup *setup)) {
    for (const lp_batch *batch = &s->sweep->batches[s->held]; batch < s->sweep->batches + s->end;
         batch++)
        for (size_t i = 0; i < batch->count; i++)
            if (holds(batch->trials[i]->setup))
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
    return 2 * workers > ctx->threads && !any(s, is_own) ? workers : 1;
}

static lp_status run_shift(lp_context *ctx, shift *s) {
    const lp_trial *first = s->sweep->batches[s->held].trials[0];
    const lp_data *data = first->setup->subject->data;
    const double fraction = s->sweep->design.test_fraction;
    LP_AUTO(lp_data_release) lp_data *split = NULL;
    LP_AUTO(lp_prepared_release) lp_prepared *prepared = NULL;
    lp_context inner = lp_context_inner(ctx, first->seed);
    if (fraction > 0)
        LP_TRY(lp_context_adopt(ctx, &inner, lp_hold_out(&inner, data, fraction, &split)));
    s->options = &first->setup->options;
    LP_TRY(lp_prepared_new(ctx, split ? split : data, s->options, any(s, needs_graph), &prepared));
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

lp_status lp_trials_run(lp_context *ctx, const lp_sweep *sweep, const lp_dealer *dealer) {
    for (size_t first = 0, end = 0; first < sweep->batch_count; first = end) {
        while (end < sweep->batch_count && sweep->batches[end].shift == sweep->batches[first].shift)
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
