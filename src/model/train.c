#include "model/train.h"

#include "classify/temper.h"
#include "model/calibrate.h"

#include <math.h>

/* So many rows set the confidence. */
enum { SAMPLE = 500 };

/* A committee labels every row, but its least sure labels would teach the classifier its errors. */
static const double trusted_percentile = 99;

static lp_status list_rows(lp_context *ctx, lp_arena *arena, const lp_options *options,
                           const lp_labelling *pool, size_t rows, lp_training *training) {
    const lp_answers *answers = pool->answers;
    const lp_propagator *method;
    int32_t *index, *classes;
    bool *inland, *kept;
    size_t count = 0;
    LP_CHOOSE(ctx, &lp_propagators, options->propagate, method);
    LP_NEW(ctx, arena, index, rows + answers->count);
    LP_NEW(ctx, arena, classes, rows + answers->count);
    LP_NEW(ctx, arena, inland, rows);
    /* The tutorial trains twice on a row that stands for two clusters, unless it propagates. */
    const bool as_listed = options->repeat_rows && !method->spread;
    for (size_t i = 0; as_listed && i < answers->count; i++)
        if (lp_question_trains(&answers->at[i]))
            index[count++] = (int32_t)answers->at[i].row;
    for (size_t row = 0; !as_listed && row < rows; row++)
        if (pool->answer_of[row] != LP_NO_CLASS)
            index[count++] = (int32_t)row;

    LP_NEW(ctx, arena, kept, rows);
    LP_TRY(lp_spread_keep(ctx, pool->spread, rows,
                          pool->spread->probabilities.values
                              ? fmin(options->percentile, trusted_percentile)
                              : options->percentile,
                          kept));
    /* The rows near the borders between classes come next; the others may be sampled. */
    LP_TRY(lp_spread_keep(
        ctx, pool->spread, rows,
        100 * (1 - (double)lp_min(lp_guessed_share(pool->learned), rows) / (double)rows), inland));
    for (size_t row = 0; row < rows; row++)
        if (kept[row] && pool->answer_of[row] == LP_NO_CLASS && !inland[row])
            index[count++] = (int32_t)row;
    const size_t needed = count;
    for (size_t row = 0; row < rows; row++)
        if (kept[row] && pool->answer_of[row] == LP_NO_CLASS && inland[row])
            index[count++] = (int32_t)row;
    for (size_t i = 0; i < count; i++)
        classes[i] = pool->spread->labels[index[i]];
    *training = (lp_training){.rows = {.index = index, .count = count},
                              .classes = classes,
                              .class_count = pool->learned,
                              .guessed = count - needed};
    return LP_OK;
}

/* The share of these rows whose labels are likely to be wrong. */
static lp_status estimate_error(lp_context *ctx, lp_workspace *work, const lp_options *options,
                                const lp_labelling *pool, const lp_rows *rows, double *error) {
    const lp_matrix *probabilities = &pool->spread->probabilities;
    if (probabilities->values) {
        *error = 1;
        for (size_t i = 0; i < rows->count; i++) {
            const float *own = lp_float_row(probabilities, lp_rows_at(rows, i));
            *error -= own[lp_largest(own, probabilities->columns)] / (double)rows->count;
        }
        return LP_OK;
    }
    const lp_propagator *method;
    const lp_matrix *space;
    const lp_graph *graph = NULL;
    LP_CHOOSE(ctx, &lp_propagators, options->propagate, method);
    LP_TRY(lp_workspace_space(ctx, work, options, lp_answers_tally(pool->answers, LP_TRAIN).asked,
                              &space));
    if (method->needs_graph)
        LP_TRY(lp_workspace_graph(ctx, work, &graph));
    return lp_error_from_spacing(ctx, &(lp_rows){*space, rows->index, rows->count}, pool->answer_of,
                                 graph, pool->spread->labels, error);
}

static lp_status calibrate(lp_context *ctx, lp_workspace *work, const lp_options *options,
                           const lp_labelling *pool, lp_model *model) {
    const size_t rows = work->prepared->features.rows, classes = model->classes.count;
    LP_SCRATCH(scratch);
    int32_t *index;
    LP_NEW(ctx, &scratch, index, rows);
    lp_rows others = {.index = index}, sample;
    for (size_t row = 0; row < rows; row++)
        if (pool->answer_of[row] == LP_NO_CLASS)
            index[others.count++] = (int32_t)row;
    if (!others.count)
        return LP_OK;
    double error;
    lp_prediction said;
    lp_matrix probabilities;
    LP_TRY(lp_rows_sample(ctx, &scratch, &others, SAMPLE, &sample));
    LP_TRY(estimate_error(ctx, work, options, pool, &sample, &error));
    LP_TRY(lp_prediction_new(ctx, &scratch, sample.count, &said));
    LP_TRY(lp_matrix_new(ctx, &scratch, LP_FLOAT, sample.count, classes, &probabilities));
    said.probabilities = probabilities.values;
    LP_TRY(lp_model_classify(ctx, model, &work->prepared->views, &sample, said));
    return lp_temper_learn(ctx, &probabilities, pool->learned, error, &model->store);
}

lp_status lp_train_model(lp_context *ctx, lp_workspace *work, const lp_options *options,
                         const lp_labelling *pool, lp_model **model) {
    const lp_prepared *prepared = work->prepared;
    LP_SCRATCH(scratch);
    LP_AUTO(lp_model_release) lp_model *m = NULL;
    lp_training training;
    LP_TRY(lp_model_new(ctx, &prepared->store, &pool->classes->names, &m));
    LP_TRY(list_rows(ctx, &scratch, options, pool, prepared->features.rows, &training));
    LP_TRY(lp_join_save(ctx, &prepared->views, &pool->spread->relevance, &m->store));
    LP_TRY(lp_join(ctx, &scratch, &m->store, &prepared->views, &training.rows));
    training.scale = lp_features_scale(&prepared->store);
    LP_TRY(lp_classifier_train(ctx, options->classifier, &training, &m->store));
    LP_TRY(calibrate(ctx, work, options, pool, m));
    *model = LP_TAKE(m);
    return LP_OK;
}
