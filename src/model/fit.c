#include "model/fit.h"

#include "answers/audit.h"
#include "model/calibrate.h"
#include "model/members.h"

#include <string.h>

const char *const lp_source_names[] = {[LP_ANSWER] = "answer",
                                       [LP_PROPAGATED] = "propagated",
                                       [LP_PREDICTED] = "predicted",
                                       [LP_UNREACHED] = "unreached"};

/* So many of the least sure rows always train. */
static const size_t border_rows = 10000;

typedef struct job {
    lp_workspace *work;
    const lp_prepared *prepared;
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
                       "all answers name one class, '%s'; ask more questions, until they name two",
                       met.names.at[0]);
    LP_TRY(lp_classes_add_sorted(ctx, &fit->arena, &fit->classes, &met));
    fit->learned = met.names.count;
    for (size_t i = 0; i < j->answers->count; i++)
        LP_TRY(lp_classes_add(ctx, &fit->arena, &fit->classes, questions[i].label, &(int32_t){0}));
    LP_NEW(ctx, &fit->arena, fit->answer_of, j->rows);
    for (size_t row = 0; row < j->rows; row++)
        fit->answer_of[row] = LP_NO_CLASS;
    for (size_t i = 0; i < j->answers->count; i++)
        if (lp_question_trains(&questions[i]))
            fit->answer_of[questions[i].row] = lp_classes_find(&fit->classes, questions[i].label);
    return LP_OK;
}

static lp_status find_space(lp_context *ctx, const job *j, const lp_matrix **space) {
    return lp_workspace_space(ctx, j->work, j->options,
                              lp_answers_tally(j->answers, LP_TRAIN).asked, space);
}

static lp_status add_clusters(lp_context *ctx, lp_arena *arena, const job *j, lp_seeds *seeds) {
    lp_members members;
    int32_t *cluster_class;
    LP_TRY(lp_members_find(ctx, arena, j->work, j->options, j->answers, &members));
    LP_NEW(ctx, arena, cluster_class, members.count);
    for (size_t c = 0; c < members.count; c++)
        cluster_class[c] = seeds->answer_of[members.questions[c]];
    seeds->cluster_of = members.cluster_of;
    seeds->squared = members.squared;
    seeds->cluster_class = cluster_class;
    seeds->clusters = members.count;
    return members.grown ? lp_workspace_graph(ctx, j->work, &seeds->graph) : LP_OK;
}

static lp_status propagate(lp_context *ctx, const job *j) {
    lp_fit *fit = j->fit;
    LP_SCRATCH(scratch);
    lp_seeds seeds = {.rows = j->rows, .classes = fit->learned, .answer_of = fit->answer_of};
    if (j->method->needs_graph)
        LP_TRY(lp_workspace_graph(ctx, j->work, &seeds.graph));
    if (j->method->needs_space)
        LP_TRY(find_space(ctx, j, &seeds.space));
    if (j->method->needs_clusters)
        LP_TRY(add_clusters(ctx, &scratch, j, &seeds));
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
                                  fit->learned,
                                  lp_features_scale(&j->prepared->store),
                                  count - needed};
    return lp_classifier_train(ctx, j->options->classifier, &training, &fit->model->store);
}

/* Gives a row this label, whatever the classifier prefers, by moving a share of the probability
 * there. */
static void insist(lp_fit *fit, size_t row, int32_t label, float certainty) {
    const size_t classes = fit->classes.names.count;
    float *probabilities = fit->result.probabilities + row * classes;
    for (size_t c = 0; c < classes; c++)
        probabilities[c] *= 1 - certainty;
    fit->result.classes[row] = label;
    fit->result.confidence[row] = probabilities[label] += certainty;
}

/* A row that no answer reaches may well be of a class that nobody has named. */
static void doubt(lp_fit *fit, size_t row) {
    float *probabilities = fit->result.probabilities + row * fit->classes.names.count;
    for (size_t c = 0; c < fit->learned; c++)
        probabilities[c] = (probabilities[c] + 1 / (float)fit->learned) / 2;
    fit->result.confidence[row] = probabilities[fit->result.classes[row]];
}

static lp_status label_pool(lp_context *ctx, const job *j) {
    lp_fit *fit = j->fit;
    const size_t classes = fit->classes.names.count;
    LP_TRY(lp_prediction_new(ctx, &fit->arena, j->rows, &fit->result));
    LP_NEW_GRID(ctx, &fit->arena, fit->result.probabilities, j->rows, classes);
    LP_TRY(lp_classifier_predict(ctx, &fit->model->store, &j->prepared->features, classes,
                                 fit->result));
    for (size_t row = 0; row < j->rows; row++)
        if (fit->sources[row] == LP_UNREACHED)
            doubt(fit, row);
        else if (fit->sources[row] == LP_PROPAGATED &&
                 fit->result.classes[row] != fit->spread.labels[row])
            insist(fit, row, fit->spread.labels[row], 0.51F);
    return LP_OK;
}

/* Every answer of a person is delivered, an audit's too, once it has been compared with the label.
 */
static lp_status deliver_answers(lp_context *ctx, lp_fit *fit, const lp_data *data) {
    const size_t rows = data->values.rows;
    const lp_answers *answers = fit->answers;
    if (lp_answers_tally(answers, LP_AUDIT).answered) {
        LP_TRY(lp_prediction_new(ctx, &fit->arena, rows, &fit->unaudited));
        memcpy(fit->unaudited.classes, fit->result.classes, rows * sizeof *fit->result.classes);
        memcpy(fit->unaudited.confidence, fit->result.confidence,
               rows * sizeof *fit->result.confidence);
    }
    LP_TRY(lp_audit_score(ctx, data, answers, &fit->classes, fit->result.classes, &fit->audit));
    for (size_t i = 0; i < answers->count; i++) {
        const lp_question *question = &answers->at[i];
        if (!question->label)
            continue;
        insist(fit, question->row, lp_classes_find(&fit->classes, question->label), 1);
        fit->sources[question->row] = LP_ANSWER;
    }
    return LP_OK;
}

/* May leave something in `j->fit` when it fails. */
static lp_status start(lp_context *ctx, job *j) {
    double mark = lp_clock();
    j->prepared = j->work->prepared;
    j->rows = j->prepared->features.rows;
    LP_TRY(lp_answers_check(ctx, j->answers, j->prepared->data));
    LP_CHOOSE(ctx, &lp_propagators, j->options->propagate, j->method);
    LP_NEW_OBJECT(ctx, j->fit);
    LP_TRY(lp_answers_copy(ctx, j->answers, &j->fit->answers));
    LP_TRY(take_answers(ctx, j));
    LP_TRY(propagate(ctx, j));
    j->fit->propagate_seconds = lp_lap(&mark);
    return LP_OK;
}

static void job_clear(job *j) {
    lp_fit_free(j->fit);
}

lp_status lp_fit_spread(lp_context *ctx, lp_workspace *work, const lp_options *options,
                        const lp_answers *answers, lp_fit **fit) {
    LP_AUTO(job_clear) job j = {.work = work, .options = options, .answers = answers};
    LP_TRY(start(ctx, &j));
    *fit = LP_TAKE(j.fit);
    return LP_OK;
}

lp_status lp_fit_new(lp_context *ctx, lp_workspace *work, const lp_options *options,
                     const lp_answers *answers, lp_fit **fit) {
    LP_AUTO(job_clear) job j = {.work = work, .options = options, .answers = answers};
    LP_TRY(start(ctx, &j));
    double mark = lp_clock();
    LP_TRY(lp_model_new(ctx, &j.prepared->store, &j.fit->classes.names, &j.fit->model));
    LP_TRY(train(ctx, &j));
    const lp_matrix *space;
    const lp_graph *graph = NULL;
    LP_TRY(find_space(ctx, &j, &space));
    if (j.method->needs_graph)
        LP_TRY(lp_workspace_graph(ctx, work, &graph));
    LP_TRY(lp_calibrate(ctx, &j.prepared->features, space, graph, j.fit));
    LP_TRY(label_pool(ctx, &j));
    LP_TRY(deliver_answers(ctx, j.fit, work->prepared->data));
    j.fit->train_seconds = lp_lap(&mark);
    *fit = LP_TAKE(j.fit);
    return LP_OK;
}

lp_audit lp_fit_audit(const lp_fit *fit) {
    return fit->audit;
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
    if (!fit || fit->sharers--)
        return;
    lp_answers_free(fit->answers);
    lp_model_free(fit->model);
    lp_arena_clear(&fit->arena);
}
