#include "model/fit.h"

#include "answers/audit.h"
#include "features/table/encoding.h"
#include "model/members.h"
#include "model/train.h"

#include <string.h>

const char *const lp_source_names[] = {[LP_ANSWER] = "answer",
                                       [LP_PROPAGATED] = "propagated",
                                       [LP_PREDICTED] = "predicted",
                                       [LP_UNREACHED] = "unreached"};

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
    lp_classes met = {.exact = j->prepared->data->classes.exact};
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
    lp_seeds seeds = {.rows = j->rows,
                      .classes = fit->learned,
                      .answer_of = fit->answer_of,
                      .views = &j->prepared->views};
    if (j->method->needs_graph)
        LP_TRY(lp_workspace_graph(ctx, j->work, &seeds.graph));
    if (j->method->needs_space)
        LP_TRY(find_space(ctx, j, &seeds.space));
    if (j->method->needs_clusters)
        LP_TRY(add_clusters(ctx, &scratch, j, &seeds));
    LP_TRY(lp_propagate(ctx, &fit->arena, j->method, &seeds, &fit->spread));

    if (fit->spread.importance) {
        const size_t columns = j->prepared->data->values.columns;
        LP_NEW(ctx, &fit->arena, fit->importance, columns);
        lp_encoding_sum(&j->prepared->store, fit->spread.importance, columns, fit->importance);
    }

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

lp_status lp_fit_train(lp_context *ctx, lp_workspace *work, const lp_options *options,
                       lp_fit *fit) {
    if (fit->model)
        return LP_OK;
    double mark = lp_clock();
    const lp_labelling labelling = {.answers = fit->answers,
                                    .classes = &fit->classes,
                                    .learned = fit->learned,
                                    .answer_of = fit->answer_of,
                                    .spread = &fit->spread};
    LP_TRY(lp_train_model(ctx, work, options, &labelling, &fit->model));
    fit->train_seconds = lp_lap(&mark);
    return LP_OK;
}

/* The propagation's own probabilities stand, if it has any and the percentile leaves none out. */
static lp_status label_pool(lp_context *ctx, const job *j) {
    lp_fit *fit = j->fit;
    const size_t classes = fit->classes.names.count;
    LP_TRY(lp_prediction_new(ctx, &fit->arena, j->rows, &fit->result));
    LP_NEW_GRID(ctx, &fit->arena, fit->result.probabilities, j->rows, classes);
    if (fit->spread.probabilities.values && j->options->percentile == 100) {
        lp_prediction_decide(&fit->spread.probabilities, classes, fit->result);
    } else {
        LP_TRY(lp_fit_train(ctx, j->work, j->options, fit));
        LP_TRY(lp_model_classify(ctx, fit->model, &j->prepared->views, &(lp_rows){.count = j->rows},
                                 fit->result));
    }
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
    for (size_t row = 0; row < rows; row++)
        fit->estimated_accuracy += fit->result.confidence[row] / (double)rows;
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
    LP_TRY(label_pool(ctx, &j));
    LP_TRY(deliver_answers(ctx, j.fit, work->prepared->data));
    *fit = LP_TAKE(j.fit);
    return LP_OK;
}

double lp_fit_estimated_accuracy(const lp_fit *fit) {
    return fit->estimated_accuracy;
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
