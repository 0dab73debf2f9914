#include "pipeline/model.h"

#include "features/features.h"

/* Features are made for this many rows at a time, so that memory does not grow with the data. */
enum { SLAB = 16384 };

lp_status lp_model_new(lp_context *ctx, const lp_store *features, const lp_texts *classes,
                       lp_model **model) {
    LP_AUTO(lp_model_release) lp_model *m = NULL;
    LP_NEW_OBJECT(ctx, m);
    LP_TRY(lp_store_put_all(ctx, &m->store, features));
    LP_TRY(lp_store_put_texts(ctx, &m->store, "classes", classes->at, classes->count));
    LP_TRY(lp_store_get_texts(ctx, &m->arena, &m->store, "classes", &m->classes));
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

lp_status lp_model_predict(lp_context *ctx, const lp_model *model, const lp_data *data,
                           lp_prediction prediction) {
    const size_t rows = data->values.rows, classes = model->classes.count;
    for (size_t first = 0; first < rows; first += SLAB) {
        LP_SCRATCH(scratch);
        lp_matrix features;
        LP_TRY(lp_features_apply(ctx, &scratch, &model->store, data, first,
                                 lp_min(SLAB, rows - first), &features));
        LP_TRY(lp_classifier_predict(ctx, &model->store, &features, classes,
                                     lp_prediction_from(prediction, first, classes)));
    }
    return LP_OK;
}

lp_status lp_model_save(lp_context *ctx, const char *path, const lp_model *model) {
    LP_OUTPUTS(outputs);
    FILE *stream;
    LP_TRY(lp_outputs_open(ctx, &outputs, path, &stream));
    lp_store_write(stream, &model->store);
    return lp_outputs_commit(ctx, &outputs);
}

lp_status lp_model_load(lp_context *ctx, const char *path, lp_model **model) {
    LP_AUTO(lp_model_release) lp_model *m = NULL;
    LP_NEW_OBJECT(ctx, m);
    LP_INPUT(input);
    LP_TRY(lp_input_open(ctx, path, &input));
    LP_TRY(lp_store_read(ctx, &input, &m->store));
    const lp_status status = lp_store_get_texts(ctx, &m->arena, &m->store, "classes", &m->classes);
    if (status != LP_OK)
        return LP_FAIL(ctx, status, "%s: %s", path, ctx->message);
    *model = LP_TAKE(m);
    return LP_OK;
}
