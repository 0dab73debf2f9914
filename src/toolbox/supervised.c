#include "toolbox/supervised.h"

#include "classify/vote.h"

#include <string.h>

static const lp_choice knn = {"knn", "the vote of the nearest rows"};
static const lp_choice *const methods[] = {&lp_classifier_logistic.choice, &knn,
                                           &lp_classifier_ovr.choice,
                                           &lp_classifier_landmarks.choice};
static const lp_choices choices = LP_CHOICE_POINTERS("method", methods);

const lp_setting lp_classify_settings[] = {
    {"method", "NAME", "what is trained (logistic)", LP_FIELD(TEXT, lp_classify_options, method),
     .choices = &choices},
    {"neighbors", "N", "knn: the rows that vote (5)",
     LP_FIELD(COUNT, lp_classify_options, neighbors), 1, 10000},
    {"features", "NAME", "what rows are compared by (raw)",
     LP_FIELD(TEXT, lp_classify_options, features), .choices = &lp_feature_methods},
    {"centres", "N", "centres of the distances features (50)",
     LP_FIELD(COUNT, lp_classify_options, centres), 1, 10000},
    {0},
};

lp_classify_options lp_classify_options_default(void) {
    return (lp_classify_options){.method = "logistic",
                                 .features = "raw",
                                 .neighbors = 5,
                                 .centres = lp_options_default().centres};
}

/* The labelled rows, with their classes in natural order, which is how a tied vote is decided. */
static lp_status gather(lp_context *ctx, lp_arena *arena, const lp_prepared *prepared,
                        lp_classes *sorted, lp_training *training) {
    const lp_data *data = prepared->data;
    int32_t *index, *classes, *places;
    LP_TRY(lp_classes_add_sorted(ctx, arena, sorted, &data->classes));
    if (!data->labels || sorted->names.count < 2)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: has %s, but a classifier needs two classes",
                       data->source,
                       data->labels && sorted->names.count ? "one class" : "no labels");
    LP_NEW(ctx, arena, index, data->values.rows);
    LP_NEW(ctx, arena, classes, data->values.rows);
    LP_NEW(ctx, arena, places, sorted->names.count);
    for (size_t c = 0; c < sorted->names.count; c++)
        places[c] = lp_classes_find(sorted, data->classes.names.at[c]);
    size_t count = 0;
    for (size_t row = 0; row < data->values.rows; row++)
        if (data->labels[row] != LP_NO_CLASS) {
            index[count] = (int32_t)row;
            classes[count++] = places[data->labels[row]];
        }
    *training =
        (lp_training){.rows = {prepared->features, count < data->values.rows ? index : NULL, count},
                      .classes = classes,
                      .class_count = sorted->names.count,
                      .scale = lp_features_scale(&prepared->store)};
    return LP_OK;
}

lp_status lp_classify_prepared(lp_context *ctx, const lp_prepared *prepared,
                               const lp_classify_options *options, lp_model **model) {
    LP_SCRATCH(scratch);
    lp_classes classes = {0};
    lp_training training;
    LP_AUTO(lp_model_release) lp_model *m = NULL;
    LP_TRY(lp_settings_check(ctx, lp_classify_settings, options));
    LP_TRY(gather(ctx, &scratch, prepared, &classes, &training));
    LP_TRY(lp_model_new(ctx, &prepared->store, &classes.names, &m));
    if (strcmp(options->method, knn.name) != 0) {
        LP_TRY(lp_classifier_train(ctx, options->method, &training, &m->store));
    } else {
        if (options->neighbors > training.rows.count)
            lp_note(ctx, "only %zu rows have labels, so all of them vote", training.rows.count);
        LP_TRY(lp_vote_save(ctx, &training.rows, training.classes,
                            (lp_vote_rule){.voters = (double)options->neighbors}, &m->store));
    }
    *model = LP_TAKE(m);
    return LP_OK;
}

lp_status lp_classify(lp_context *ctx, const lp_data *data, const lp_classify_options *options,
                      lp_model **model) {
    LP_AUTO(lp_prepared_release) lp_prepared *prepared = NULL;
    LP_TRY(lp_prepare_features(ctx, data, options->features, options->centres, &prepared));
    return lp_classify_prepared(ctx, prepared, options, model);
}

/* A prediction for the whole matrix, in which all but these rows are LP_UNJUDGED. */
static lp_status predict_rows(lp_context *ctx, lp_arena *arena, const lp_model *model,
                              const lp_rows *rows, lp_prediction *prediction) {
    const size_t classes = model->classes.count;
    LP_TRY(lp_prediction_new(ctx, arena, rows->matrix.rows, prediction));
    if (!rows->index)
        return lp_classifier_predict(ctx, &model->store, &rows->matrix, classes, *prediction);
    LP_SCRATCH(scratch);
    lp_matrix x;
    lp_prediction some;
    LP_TRY(lp_rows_copy(ctx, &scratch, rows, &x));
    LP_TRY(lp_prediction_new(ctx, &scratch, x.rows, &some));
    LP_TRY(lp_classifier_predict(ctx, &model->store, &x, classes, some));
    for (size_t row = 0; row < rows->matrix.rows; row++)
        prediction->classes[row] = LP_UNJUDGED;
    for (size_t i = 0; i < x.rows; i++) {
        prediction->classes[rows->index[i]] = some.classes[i];
        prediction->confidence[rows->index[i]] = some.confidence[i];
    }
    return LP_OK;
}

lp_status lp_classified_judge(lp_context *ctx, lp_arena *arena, size_t most,
                              lp_classified *result) {
    const lp_data *data = result->prepared->data;
    const lp_rows pool = lp_all_rows(&result->prepared->features);
    LP_SCRATCH(scratch);
    lp_classes classes = {0}; /* The model's. */
    lp_rows sample;
    lp_prediction said;
    LP_TRY(lp_classes_add_sorted(ctx, &scratch, &classes, &data->classes));
    LP_TRY(lp_rows_sample(ctx, &scratch, &pool, most, &sample));
    result->sampled = sample.count < pool.count;
    LP_TRY(predict_rows(ctx, arena, result->model, &sample, &said));
    LP_TRY(lp_confusion_count(ctx, arena, data, &classes, said, &result->pool));
    if (!data->test || !data->test->labels)
        return LP_OK;
    lp_views views;
    LP_TRY(lp_prepared_test(ctx, &scratch, result->prepared, &views));
    const lp_rows test = lp_all_rows(&views.at[0].x);
    LP_TRY(predict_rows(ctx, arena, result->model, &test, &said));
    return lp_confusion_count(ctx, arena, data->test, &classes, said, &result->test);
}

lp_status lp_classified_map(lp_context *ctx, lp_arena *arena, lp_classified *result) {
    LP_TRY(lp_pool_map_new(ctx, arena, result->prepared, &result->pool.truth.classes, NULL,
                           &result->map));
    lp_prediction said = result->pool.prediction;
    if (result->sampled)
        LP_TRY(predict_rows(ctx, arena, result->model, &result->map.rows, &said));
    result->drawn = said.classes;
    return LP_OK;
}
