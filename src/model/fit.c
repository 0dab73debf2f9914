#include "model/fit.h"

#include "model/calibrate.h"
#include "session/options.h"

const char *const lp_source_names[] = {[LP_ANSWER] = "answer",
                                       [LP_PROPAGATED] = "propagated",
                                       [LP_PREDICTED] = "predicted",
                                       [LP_UNREACHED] = "unreached"};

/* So many of the least sure rows always train. */
static const size_t border_rows = 10000;

typedef struct job {
    lp_prepared *prepared;
    const lp_options *options;
    const lp_answers *answers;
    const lp_propagator *method;
    lp_fit *fit;
    size_t rows;
} job;

static lp_status take_answers(lp_context *ctx, const job *j) {
    lp_fit *fit = j->fit;
    const lp_question *questions = j->answers->at;
    LP_SCRATCH(scratch);
    lp_classes met = {0};
    for (size_t i = 0; i < j->answers->count; i++)
        if (lp_question_trains(&questions[i]))
            LP_TRY(lp_classes_add(ctx, &scratch, &met, questions[i].label, &(int32_t){0}));
    if (met.names.count == 0)
        return LP_FAIL(ctx, LP_BAD_INPUT, "no question has an answer yet");
    if (met.names.count == 1)
        return LP_FAIL(ctx, LP_BAD_INPUT,
                       "all answers name one class, '%s'; a classifier needs two or more",
                       met.names.at[0]);
    LP_TRY(lp_classes_add_sorted(ctx, &fit->arena, &fit->classes, &met));
    LP_NEW(ctx, &fit->arena, fit->answer_of, j->rows);
    for (size_t row = 0; row < j->rows; row++)
        fit->answer_of[row] = LP_NO_CLASS;
    for (size_t i = 0; i < j->answers->count; i++)
        if (lp_question_trains(&questions[i]))
            fit->answer_of[questions[i].row] = lp_classes_find(&fit->classes, questions[i].label);
    return LP_OK;
}

static lp_status find_space(lp_context *ctx, const job *j, const lp_matrix **space) {
    return lp_prepared_space(ctx, j->prepared, j->options,
                             lp_answers_tally(j->answers, LP_TRAIN).asked, space);
}

static lp_status propagate(lp_context *ctx, const job *j) {
    lp_fit *fit = j->fit;
    LP_SCRATCH(scratch);
    lp_seeds seeds = {j->rows, fit->classes.names.count, fit->answer_of};
    if (j->method->needs_graph)
        LP_TRY(lp_prepared_graph(ctx, j->prepared, &seeds.graph));
    if (j->method->needs_space)
        LP_TRY(find_space(ctx, j, &seeds.space));
    lp_selection selection;
    if (j->method->needs_clusters) {
        LP_TRY(
            lp_question_clusters(ctx, &scratch, j->prepared, j->options, j->answers, &selection));
        int32_t *cluster_class;
        LP_NEW(ctx, &scratch, cluster_class, selection.count);
        for (size_t c = 0; c < selection.count; c++)
            cluster_class[c] = fit->answer_of[selection.rows[c]];
        seeds.clusters = &selection.clusters;
        seeds.cluster_class = cluster_class;
    }
    LP_TRY(lp_propagate(ctx, &fit->arena, j->method, &seeds, &fit->spread));

    bool *kept;
    LP_NEW(ctx, &scratch, kept, j->rows);
    LP_NEW(ctx, &fit->arena, fit->sources, j->rows);
    LP_TRY(lp_spread_keep(ctx, &fit->spread, j->rows, j->options->percentile, kept));
    for (size_t row = 0; row < j->rows; row++) {
        const bool missed = j->method->spread && fit->spread.labels[row] == LP_NO_CLASS;
        fit->sources[row] = fit->answer_of[row] != LP_NO_CLASS ? LP_ANSWER
                            : kept[row]                        ? LP_PROPAGATED
                            : missed                           ? LP_UNREACHED
                                                               : LP_PREDICTED;
    }
    return LP_OK;
}

static lp_status train(lp_context *ctx, const job *j) {
    const lp_fit *fit = j->fit;
    LP_SCRATCH(scratch);
    int32_t *rows, *classes;
    LP_NEW(ctx, &scratch, rows, j->rows + j->answers->count);
    LP_NEW(ctx, &scratch, classes, j->rows + j->answers->count);
    size_t count = 0;
    /* The tutorial trains twice on a row that stands for two clusters, unless it propagates. */
    const bool as_listed = j->options->repeat_rows && !j->method->spread;
    for (size_t i = 0; as_listed && i < j->answers->count; i++)
        if (lp_question_trains(&j->answers->at[i]))
            rows[count++] = (int32_t)j->answers->at[i].row;
    for (size_t row = 0; !as_listed && row < j->rows; row++)
        if (fit->sources[row] == LP_ANSWER)
            rows[count++] = (int32_t)row;
    /* The rows near the borders between classes come next; the others may be sampled. */
    bool *inland;
    LP_NEW(ctx, &scratch, inland, j->rows);
    LP_TRY(lp_spread_keep(ctx, &fit->spread, j->rows,
                          100 * (1 - (double)lp_min(border_rows, j->rows) / (double)j->rows),
                          inland));
    for (size_t row = 0; row < j->rows; row++)
        if (fit->sources[row] == LP_PROPAGATED && !inland[row])
            rows[count++] = (int32_t)row;
    const size_t needed = count;
    for (size_t row = 0; row < j->rows; row++)
        if (fit->sources[row] == LP_PROPAGATED && inland[row])
            rows[count++] = (int32_t)row;
    for (size_t i = 0; i < count; i++)
        classes[i] = fit->spread.labels[rows[i]];
    const lp_training training = {{j->prepared->features, rows, count},
                                  classes,
                                  fit->classes.names.count,
                                  lp_features_scale(&j->prepared->store),
                                  count - needed};
    return lp_classifier_train(ctx, j->options->classifier, &training, &fit->model->store);
}

/* Gives a row that trained its own label, whatever the classifier prefers, by moving a share of
 * the probability there. */
static void insist(lp_fit *fit, size_t row, float certainty) {
    const size_t classes = fit->classes.names.count, label = (size_t)fit->spread.labels[row];
    float *line = fit->result.probabilities + row * classes;
    for (size_t c = 0; c < classes; c++)
        line[c] = (1 - certainty) * line[c] + (c == label ? certainty : 0);
    fit->result.classes[row] = (int32_t)label;
    fit->result.confidence[row] = line[label];
}

/* A row that no answer reaches may well be of a class that nobody has named. */
static void doubt(lp_fit *fit, size_t row) {
    const size_t classes = fit->classes.names.count;
    float *line = fit->result.probabilities + row * classes;
    for (size_t c = 0; c < classes; c++)
        line[c] = (line[c] + 1 / (float)classes) / 2;
    fit->result.confidence[row] = line[fit->result.classes[row]];
}

static lp_status label_pool(lp_context *ctx, const job *j) {
    lp_fit *fit = j->fit;
    const size_t classes = fit->classes.names.count;
    LP_NEW_GRID(ctx, &fit->arena, fit->result.probabilities, j->rows, classes);
    LP_TRY(lp_classifier_predict(ctx, &fit->model->store, &j->prepared->features, classes,
                                 fit->result));
    for (size_t row = 0; row < j->rows; row++)
        if (fit->sources[row] == LP_ANSWER)
            insist(fit, row, 1);
        else if (fit->sources[row] == LP_UNREACHED)
            doubt(fit, row);
        else if (fit->sources[row] == LP_PROPAGATED &&
                 fit->result.classes[row] != fit->spread.labels[row])
            insist(fit, row, 0.51F);
    return LP_OK;
}

lp_status lp_fit_spread(lp_context *ctx, lp_prepared *prepared, const lp_options *options,
                        const lp_answers *answers, lp_fit **fit) {
    LP_TRY(lp_settings_check(ctx, lp_option_settings, options));
    LP_TRY(lp_answers_check(ctx, answers, prepared->data));
    double mark = lp_clock();
    LP_AUTO(lp_fit_release) lp_fit *fresh = NULL;
    LP_NEW_OBJECT(ctx, fresh);
    job j = {prepared, options, answers, .fit = fresh, .rows = prepared->features.rows};
    LP_CHOOSE(ctx, &lp_propagators, options->propagate, j.method);
    LP_TRY(take_answers(ctx, &j));
    LP_TRY(propagate(ctx, &j));
    fresh->propagate_seconds = lp_lap(&mark);
    *fit = LP_TAKE(fresh);
    return LP_OK;
}

lp_status lp_fit_answers(lp_context *ctx, lp_prepared *prepared, const lp_options *options,
                         const lp_answers *answers, lp_fit **fit) {
    LP_AUTO(lp_fit_release) lp_fit *fresh = NULL;
    LP_TRY(lp_fit_spread(ctx, prepared, options, answers, &fresh));
    double mark = lp_clock();
    job j = {prepared, options, answers, .fit = fresh, .rows = prepared->features.rows};
    LP_CHOOSE(ctx, &lp_propagators, options->propagate, j.method);
    LP_TRY(lp_prediction_new(ctx, &fresh->arena, j.rows, &fresh->result));
    LP_TRY(lp_model_new(ctx, &prepared->store, &fresh->classes.names, &fresh->model));
    LP_TRY(train(ctx, &j));
    const lp_matrix *space;
    LP_TRY(find_space(ctx, &j, &space));
    LP_TRY(lp_calibrate(ctx, &prepared->features, space,
                        j.method->needs_graph ? &prepared->graph : NULL, fresh));
    LP_TRY(label_pool(ctx, &j));
    fresh->train_seconds = lp_lap(&mark);
    *fit = LP_TAKE(fresh);
    return LP_OK;
}

const char *lp_fit_label(const lp_fit *fit, size_t row) {
    return fit->classes.names.at[fit->result.classes[row]];
}

float lp_fit_confidence(const lp_fit *fit, size_t row) {
    return fit->result.confidence[row];
}

lp_source lp_fit_source(const lp_fit *fit, size_t row) {
    return fit->sources[row];
}

lp_prediction lp_fit_prediction(const lp_fit *fit) {
    return fit->result;
}

const lp_source *lp_fit_sources(const lp_fit *fit) {
    return fit->sources;
}

const lp_model *lp_fit_model(const lp_fit *fit) {
    return fit->model;
}

void lp_fit_free(lp_fit *fit) {
    if (!fit)
        return;
    lp_model_free(fit->model);
    lp_arena_clear(&fit->arena);
}
