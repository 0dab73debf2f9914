#include "model/model.h"

#include "features/features.h"
#include "features/join.h"

#include <math.h>

/* Features are made for this many rows at a time, so that memory does not grow with the data. */
enum { SLAB = 16384 };

/* Reads what the store says of the classes and the input. */
static lp_status describe(lp_context *ctx, lp_model *model) {
    const lp_store *store = &model->store;
    LP_TRY(lp_store_get_texts(ctx, &model->arena, store, "classes", &model->classes));
    for (size_t i = 0; i < model->classes.count; i++)
        if (i == LP_MOST_CLASSES || !lp_is_utf8(model->classes.at[i]))
            return lp_store_damaged(ctx, "classes");
    return lp_form_load(ctx, &model->arena, store, &model->form);
}

lp_status lp_model_new(lp_context *ctx, const lp_store *features, const lp_texts *classes,
                       lp_model **model) {
    LP_AUTO(lp_model_release) lp_model *m = NULL;
    LP_NEW_OBJECT(ctx, m);
    LP_TRY(lp_store_put_all(ctx, &m->store, features));
    LP_TRY(lp_store_put_texts(ctx, &m->store, "classes", classes->at, classes->count));
    LP_TRY(describe(ctx, m));
    *model = LP_TAKE(m);
    return LP_OK;
}

void lp_model_free(lp_model *model) {
    if (!model)
        return;
    lp_store_clear(&model->store);
    lp_arena_clear(&model->arena);
}

size_t lp_model_classes(const lp_model *model) {
    return model->classes.count;
}

const char *lp_model_class(const lp_model *model, size_t index) {
    return model->classes.at[index];
}

lp_status lp_prediction_new(lp_context *ctx, lp_arena *arena, size_t rows,
                            lp_prediction *prediction) {
    prediction->probabilities = NULL;
    LP_NEW(ctx, arena, prediction->classes, rows);
    LP_NEW(ctx, arena, prediction->confidence, rows);
    return LP_OK;
}

lp_status lp_model_read_data(lp_context *ctx, const lp_model *model, const char *source,
                             const lp_read_options *options, lp_data **data) {
    return lp_data_read_like(ctx, source, options, &model->form, data);
}

lp_status lp_model_classify(lp_context *ctx, const lp_model *model, const lp_views *views,
                            const lp_rows *rows, lp_prediction prediction) {
    for (size_t first = 0; first < rows->count; first += SLAB) {
        LP_SCRATCH(scratch);
        const size_t count = lp_min(SLAB, rows->count - first), classes = model->classes.count;
        lp_views part = *views;
        lp_rows joined = {.index = rows->index ? rows->index + first : NULL, .count = count};
        for (size_t v = 0; !rows->index && v < part.count; v++)
            if (part.at[v].x.values)
                part.at[v].x = lp_matrix_slice(&part.at[v].x, first, count);
        LP_TRY(lp_join(ctx, &scratch, &model->store, &part, &joined));
        lp_matrix x = joined.matrix;
        if (joined.index)
            LP_TRY(lp_rows_copy(ctx, &scratch, &joined, &x));
        LP_TRY(lp_classifier_predict(ctx, &model->store, &x, classes,
                                     lp_prediction_from(prediction, first, classes)));
    }
    return LP_OK;
}

lp_status lp_model_predict(lp_context *ctx, const lp_model *model, const lp_data *data,
                           lp_prediction prediction) {
    LP_TRY(lp_context_check(ctx));
    const size_t rows = data->values.rows, classes = model->classes.count;
    LP_SCRATCH(columns);
    lp_data matched = *lp_data_computed(data);
    LP_TRY(lp_form_check_embeddings(ctx, &model->form, data->embeddings));
    LP_TRY(lp_form_match_columns(ctx, &columns, &model->form, "the model", &matched));
    for (size_t first = 0; first < rows; first += SLAB) {
        LP_SCRATCH(scratch);
        lp_views views;
        const size_t count = lp_min(SLAB, rows - first);
        LP_TRY(lp_progress(ctx, "predicting", (double)first / (double)rows));

        LP_TRY(lp_features_apply(ctx, &scratch, &model->store, &matched, first, count, &views));
        LP_TRY(lp_model_classify(ctx, model, &views, &(lp_rows){.count = count},
                                 lp_prediction_from(prediction, first, classes)));
    }
    for (size_t row = 0; row < rows; row++)
        if (!isfinite(prediction.confidence[row]))
            return LP_FAIL(ctx, LP_BAD_INPUT,
                           "the model is damaged: it gives row %zu of %s no probability", row,
                           data->source);
    return LP_OK;
}

lp_status lp_model_save(lp_context *ctx, const char *path, const lp_model *model) {
    LP_OUTPUTS(outputs);
    FILE *stream;
    LP_TRY(lp_outputs_open(ctx, &outputs, path, &stream));
    lp_store_write(stream, &model->store);
    return lp_outputs_commit(ctx, &outputs);
}

static lp_status check_numbers(lp_context *ctx, const lp_store *store) {
    for (size_t i = 0; i < lp_store_count(store); i++) {
        const lp_entry *entry = lp_store_entry(store, i);
        const lp_matrix *m = &entry->matrix;
        for (size_t at = 0; at < m->rows * m->columns; at++)
            if ((m->type == LP_FLOAT && isnan(((const float *)m->values)[at])) ||
                (m->type == LP_DOUBLE && isnan(((const double *)m->values)[at])))
                return lp_store_damaged(ctx, entry->name);
    }
    return LP_OK;
}

lp_status lp_model_read(lp_context *ctx, lp_input *input, lp_model **model) {
    LP_AUTO(lp_model_release) lp_model *m = NULL;
    LP_NEW_OBJECT(ctx, m);
    LP_TRY(lp_store_read(ctx, input, &m->store));
    lp_status status = check_numbers(ctx, &m->store);
    if (status == LP_OK)
        status = describe(ctx, m);
    if (status != LP_OK)
        return LP_FAIL(ctx, status, "%s: %s", input->name, ctx->message);
    *model = LP_TAKE(m);
    return LP_OK;
}

lp_status lp_model_load(lp_context *ctx, const char *path, lp_model **model) {
    LP_INPUT(input);
    LP_TRY(lp_input_open(ctx, path, &input));
    return lp_model_read(ctx, &input, model);
}
