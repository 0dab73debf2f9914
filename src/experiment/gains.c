#include "experiment/gains.h"

#include "experiment/simulate.h"
#include "session/options.h"

#include <string.h>

enum { REFIT_VALUES = 8000000, LEAST_SAMPLE = 2000, MOST_SAMPLE = 10000 };

typedef struct probe {
    lp_session *session; /* A spare one, on the run's preparation. */
    const lp_run *run;
    lp_gains *gains;
    bool pool_known, on_test, propagates;
} probe;

/* The pool, with the audit's answers as its only labels. */
static lp_status view_audit(lp_context *ctx, lp_arena *arena, const lp_run *run,
                            const lp_data **view) {
    lp_data *audited;
    LP_NEW(ctx, arena, audited, 1);
    *audited = *run->data;
    audited->classes = (lp_classes){.exact = run->data->classes.exact};
    LP_NEW(ctx, arena, audited->labels, audited->values.rows);
    for (size_t row = 0; row < audited->values.rows; row++)
        audited->labels[row] = LP_NO_CLASS;
    for (size_t i = 0; i < run->fit->answers->count; i++) {
        const lp_question *question = &run->fit->answers->at[i];
        if (question->purpose == LP_AUDIT && question->label)
            LP_TRY(lp_classes_add(ctx, arena, &audited->classes, question->label,
                                  &audited->labels[question->row]));
    }
    *view = audited;
    return LP_OK;
}

static lp_status judge(lp_context *ctx, const probe *s, const lp_classes *classes,
                       const int32_t *said, double *accuracy) {
    lp_tally tally;
    LP_TRY(lp_tally_labels(ctx, s->gains->judged.data, classes, said, &tally));
    *accuracy = lp_tally_accuracy(tally);
    return LP_OK;
}

static lp_prediction prediction_of(const probe *s, const lp_run *run) {
    return s->on_test      ? run->test.prediction
           : s->pool_known ? run->fit->result
                           : run->fit->unaudited;
}

static void add_step(lp_gains *gains, const char *title, double accuracy) {
    gains->titles[gains->steps] = title;
    gains->accuracies[gains->steps++] = accuracy;
}

/* Trains on the pool rows whose label is not LP_NO_CLASS, and predicts only the rows that judge. */
static lp_status refit(lp_context *ctx, const probe *s, lp_session *session,
                       const lp_classes *classes, const int32_t *labels, size_t sample,
                       double *accuracy) {
    const lp_prepared *prepared = session->work.prepared;
    const lp_matrix *features = &prepared->features;
    LP_SCRATCH(scratch);
    int32_t *rows, *row_classes;
    LP_NEW(ctx, &scratch, rows, features->rows);
    LP_NEW(ctx, &scratch, row_classes, features->rows);
    lp_random random = lp_random_seeded(LP_DATA_SEED);
    size_t count = 0;
    for (size_t row = 0; row < features->rows; row++) {
        const bool drawn = !sample || lp_random_below(&random, features->rows) < sample;
        if (labels[row] != LP_NO_CLASS && (drawn || s->run->fit->answer_of[row] != LP_NO_CLASS)) {
            row_classes[count] = labels[row];
            rows[count++] = (int32_t)row;
        }
    }
    const lp_training training = {.rows = {*features, rows, count},
                                  .classes = row_classes,
                                  .class_count = classes->names.count,
                                  .scale = lp_features_scale(&prepared->store)};
    LP_AUTO(lp_store_clear) lp_store store = {0};
    LP_TRY(lp_classifier_train(ctx, s->run->options.classifier, &training, &store));
    const lp_views *views = &prepared->views;
    if (s->on_test)
        LP_TRY(lp_session_test_views(ctx, session, &views));
    const lp_matrix *judged = &views->at[0].x;
    lp_prediction said;
    LP_TRY(lp_prediction_new(ctx, &scratch, judged->rows, &said));
    LP_TRY(lp_classifier_predict(ctx, &store, judged, classes->names.count, said));
    for (size_t row = 0; !s->on_test && row < judged->rows; row++)
        said.classes[row] = labels[row] != LP_NO_CLASS ? labels[row] : said.classes[row];
    return judge(ctx, s, classes, said.classes, accuracy);
}

static lp_status score_random(lp_context *ctx, const probe *s, const char *features,
                              double *accuracy) {
    lp_options options = s->run->options;
    options.features = features;
    options.select = "random";
    options.propagate = "none";
    options.smoothing = 0;
    options.budget = lp_min(s->run->answers, LP_MOST_QUESTIONS);
    options.rounds = 1;
    LP_AUTO(lp_session_release) lp_session *own = NULL;
    if (!lp_options_share_features(&options, &s->run->options))
        LP_TRY(lp_session_open(ctx, s->run->data, &options, NULL, &own));
    lp_session *session = own ? own : s->session;
    LP_TRY(lp_session_restart(ctx, session, &options, NULL));
    LP_TRY(lp_simulate(ctx, session, NULL, options.budget));
    LP_AUTO(lp_fit_release) lp_fit *fit = NULL;
    LP_TRY(lp_fit_spread(ctx, &session->work, &options, session->log.answers, &fit));
    return refit(ctx, s, session, &fit->classes, fit->answer_of, 0, accuracy);
}

/* Random rows may all be of one class, which makes no classifier and no step. */
static lp_status try_random(lp_context *ctx, const probe *s, const char *title,
                            const char *features) {
    lp_context inner = lp_context_inner(ctx, ctx->seed);
    double accuracy;
    const lp_status status = score_random(&inner, s, features, &accuracy);
    if (status == LP_OK)
        add_step(s->gains, title, accuracy);
    return status == LP_BAD_INPUT ? LP_OK : lp_context_adopt(ctx, &inner, status);
}

static lp_status count_kept(lp_context *ctx, const probe *s, bool *kept) {
    const lp_fit *fit = s->run->fit;
    const lp_data *data = s->run->data;
    lp_gains *gains = s->gains;
    LP_SCRATCH(scratch);
    int32_t *said;
    LP_NEW(ctx, &scratch, said, data->values.rows);
    for (size_t i = 0; i < LP_PERCENTILES; i++) {
        gains->percentiles[i] = 100 * (double)(i + 1) / LP_PERCENTILES;
        LP_TRY(lp_spread_keep(ctx, &fit->spread, data->values.rows, gains->percentiles[i], kept));
        for (size_t row = 0; row < data->values.rows; row++) {
            const bool trains = kept[row] || fit->answer_of[row] != LP_NO_CLASS;
            said[row] = trains ? fit->spread.labels[row] : LP_UNJUDGED;
        }
        lp_tally tally;
        LP_TRY(lp_tally_labels(ctx, data, &fit->classes, said, &tally));
        gains->kept_right[gains->percentile_count++] = lp_tally_accuracy(tally);
    }
    return LP_OK;
}

static lp_status rerun(lp_context *ctx, const probe *s, double percentile, double *accuracy) {
    lp_context inner = lp_context_inner(ctx, ctx->seed);
    lp_options options = s->run->options;
    options.percentile = percentile;
    LP_RUN(run);
    if (percentile != s->run->options.percentile)
        LP_TRY(lp_context_adopt(
            ctx, &inner, lp_run_once(&inner, s->session, &options, s->run->fit->answers, &run)));
    const lp_run *done = run.fit ? &run : s->run;
    return judge(ctx, s, &done->fit->classes, prediction_of(s, done).classes, accuracy);
}

static lp_status try_percentile(lp_context *ctx, const probe *s, double percentile, bool *kept) {
    const lp_fit *fit = s->run->fit;
    lp_gains *gains = s->gains;
    double *accuracy = &gains->refit_accuracies[gains->refit_count];
    gains->refit_percentiles[gains->refit_count++] = percentile;
    if (!gains->sample)
        return rerun(ctx, s, percentile, accuracy);
    LP_TRY(lp_spread_keep(ctx, &fit->spread, s->run->data->values.rows, percentile, kept));
    LP_SCRATCH(scratch);
    int32_t *labels;
    LP_NEW(ctx, &scratch, labels, s->run->data->values.rows);
    for (size_t row = 0; row < s->run->data->values.rows; row++)
        labels[row] = kept[row] ? fit->spread.labels[row] : fit->answer_of[row];
    return refit(ctx, s, s->session, &fit->classes, labels, gains->sample, accuracy);
}

/* Each quarter, and the run's own percentile in its place among them. */
static lp_status vary_percentile(lp_context *ctx, const probe *s) {
    const double own = s->run->options.percentile;
    LP_SCRATCH(scratch);
    bool *kept;
    LP_NEW(ctx, &scratch, kept, s->run->data->values.rows);
    if (s->pool_known)
        LP_TRY(count_kept(ctx, s, kept));
    for (int quarter = 25; quarter <= 100; quarter += 25) {
        if (own < quarter && (quarter == 25 || own > quarter - 25))
            LP_TRY(try_percentile(ctx, s, own, kept));
        LP_TRY(try_percentile(ctx, s, quarter, kept));
    }
    return LP_OK;
}

static lp_status climb(lp_context *ctx, const probe *s) {
    const lp_run *run = s->run;
    const lp_options *options = &run->options;
    lp_gains *gains = s->gains;
    if (s->pool_known && strcmp(options->features, "raw") != 0)
        LP_TRY(try_random(ctx, s, "Random answers, on raw values", "raw"));
    if (s->pool_known && (run->answerer != LP_SIMULATED || strcmp(options->select, "random") != 0))
        LP_TRY(try_random(ctx, s, "Random answers, on these features", options->features));
    double accuracy;
    if (s->propagates) {
        LP_TRY(refit(ctx, s, s->session, &run->fit->classes, run->fit->answer_of, 0, &accuracy));
        add_step(gains, "These answers alone", accuracy);
    }
    if (s->propagates && options->percentile < 100 && !gains->sample)
        add_step(gains, "Propagated, all kept", gains->refit_accuracies[gains->refit_count - 1]);
    add_step(gains,
             !s->propagates              ? "These answers alone (this run)"
             : options->percentile < 100 ? "Propagated and trimmed (this run)"
                                         : "Propagated (this run)",
             lp_tally_accuracy(gains->judged.accuracy.tally));
    /* Far more classes than the answers met would take far longer than the run did. */
    const size_t classes = run->data->classes.names.count;
    if (s->pool_known && s->on_test && classes > 1 &&
        classes <= 10 * run->fit->classes.names.count) {
        LP_TRY(refit(ctx, s, s->session, &run->data->classes, run->data->labels, gains->sample,
                     &accuracy));
        add_step(gains, gains->sample ? "True labels for a sample" : "Every true label", accuracy);
    }
    return LP_OK;
}

lp_status lp_gains_measure(lp_context *ctx, lp_arena *arena, const lp_run *run, lp_gains *gains) {
    const lp_prepared *prepared = run->prepared;
    LP_AUTO(lp_session_release) lp_session *session = NULL;
    LP_TRY(lp_session_open_prepared(ctx, prepared, &run->options, NULL, &session));
    const probe s = {.session = session,
                     .run = run,
                     .gains = gains,
                     .pool_known = run->pool.accuracy.tally.count,
                     .on_test = run->test.accuracy.tally.count,
                     .propagates = run->sources[LP_PROPAGATED]};
    *gains = (lp_gains){0};
    if (s.on_test || s.pool_known) {
        gains->judged = s.on_test ? run->test : run->pool;
        gains->judged_name = s.on_test ? "test set" : "pool";
    } else if (run->fit->audit.answered) {
        const lp_data *audited;
        LP_TRY(view_audit(ctx, arena, run, &audited));
        LP_TRY(lp_confusion_count(ctx, arena, audited, &run->fit->classes, run->fit->unaudited,
                                  &gains->judged));
        gains->judged_name = "audited rows";
    } else {
        return LP_OK;
    }
    const size_t affordable =
        lp_min(lp_max(REFIT_VALUES / prepared->features.columns, LEAST_SAMPLE), MOST_SAMPLE);
    gains->sample = affordable < prepared->features.rows ? affordable : 0;
    if (s.propagates)
        LP_TRY(vary_percentile(ctx, &s));
    return climb(ctx, &s);
}
