#include "experiment/trials.h"

#include "experiment/run.h"

/* Each worker holds a few copies' worth of features; together they should stay within this. */
static const double working_bytes = 4e9, copies = 4;

/* The work on the batches of one kind of features. */
typedef struct shift {
    const lp_sweep *sweep;
    const lp_dealer *dealer;
    lp_prepared *prepared;
    size_t end;  /* Of those batches. */
    size_t held; /* One that was dealt and is not begun, or `end`. */
    lp_context *ctx;
    lp_status status; /* The first failure, whose message is in `ctx`. */
} shift;

/* A worker's view of a preparation: what is made already is shared, and the caches are its own. */
static lp_status borrow(lp_context *ctx, const lp_prepared *shared, lp_prepared **view) {
    LP_NEW_OBJECT(ctx, *view);
    (*view)->data = shared->data;
    (*view)->store = shared->store;
    (*view)->features = shared->features;
    (*view)->test_features = shared->test_features;
    (*view)->graph = shared->graph;
    return LP_OK;
}

static void give_back(lp_prepared **view) {
    if (*view)
        (*view)->store = (lp_store){0};
    lp_prepared_free(*view);
}

/* NULL unless all the answers have one label. */
static const char *only_label(const lp_answers *answers) {
    for (size_t i = 0; answers && i < answers->count; i++)
        if (!answers->at[i].label || !lp_labels_agree(answers->at[i].label, answers->at[0].label))
            return NULL;
    return answers && answers->count ? answers->at[0].label : NULL;
}

static double share_of(const lp_data *data, const char *label) {
    lp_tally tally = {0};
    const int32_t class = data ? lp_classes_find(&data->classes, label) : LP_NO_CLASS;
    for (size_t row = 0; data && row < data->values.rows; row++)
        if (lp_data_label(data, row)) {
            tally.count++;
            tally.right += data->labels[row] == class;
        }
    return lp_tally_accuracy(tally);
}

static lp_status run_trial(lp_context *ctx, lp_prepared *prepared, const lp_trial *trial,
                           lp_outcome *outcome) {
    const lp_data *data = prepared->data;
    double mark = lp_clock();
    ctx->seed = trial->seed;
    LP_AUTO(lp_answers_release) lp_answers *labels = NULL;
    if (trial->setup->every_label)
        LP_TRY(lp_answers_from_labels(ctx, data, &labels));
    LP_RUN(run);
    const lp_status status = lp_run_once(ctx, prepared, &trial->setup->options, labels, &run);
    /* Answers of one class make no classifier. Leaving such a trial out would flatter the method,
     * so it scores as that class for every row. */
    const char *label = status == LP_BAD_INPUT ? only_label(run.answers) : NULL;
    if (label)
        *outcome = (lp_outcome){run.answers->count, share_of(data, label),
                                share_of(data->test, label), lp_lap(&mark)};
    else
        *outcome = (lp_outcome){run.sources[LP_ANSWER], lp_tally_accuracy(run.pool),
                                lp_tally_accuracy(run.test), lp_lap(&mark)};
    return label ? LP_OK : status;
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
    LP_AUTO(give_back) lp_prepared *view = NULL;
    LP_TRY(borrow(ctx, s->prepared, &view));
    for (size_t batch; (batch = take_batch(s)) < s->end;)
        for (size_t i = 0; i < s->sweep->batches[batch].count; i++) {
            const lp_trial *trial = s->sweep->batches[batch].trials[i];
            lp_outcome outcome;
            lp_status status;
            LP_TRY(run_trial(ctx, view, trial, &outcome));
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

/* Makes all that the workers would otherwise each make for themselves. */
static lp_status prepare(lp_context *ctx, const lp_sweep *sweep, size_t first, size_t end,
                         lp_prepared **prepared) {
    LP_TRY(
        lp_prepare(ctx, sweep->data, &sweep->batches[first].trials[0]->setup->options, prepared));
    if (sweep->data->test)
        LP_TRY(lp_prepared_test(ctx, *prepared, &(const lp_matrix *){0}));
    for (const lp_batch *batch = &sweep->batches[first]; batch < sweep->batches + end; batch++)
        for (size_t i = 0; i < batch->count; i++) {
            const lp_options *options = &batch->trials[i]->setup->options;
            const lp_propagator *propagator;
            LP_CHOOSE(ctx, &lp_propagators, options->propagate, propagator);
            if (propagator->needs_graph || options->smoothing > 0)
                return lp_prepared_graph(ctx, *prepared, &(const lp_graph *){0});
        }
    return LP_OK;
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
    LP_TRY(prepare(ctx, s->sweep, s->held, s->end, &prepared));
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
        shift s = {sweep, dealer, .end = end, .held = dealer->deal(dealer->user, end), .ctx = ctx};
        if (s.held < end)
            LP_TRY(run_shift(ctx, &s));
    }
    return LP_OK;
}
