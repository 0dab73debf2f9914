/* A model: features, a classifier and the names of its classes, all in one store. */
#pragma once

#include "classify/classify.h"
#include "dataset/form.h"
#include "features/views.h"

struct lp_model {
    lp_arena arena;
    lp_store store;
    lp_texts classes;
    lp_form form;
};

LP_DEFINE_RELEASE(lp_model)

/* A model that has copies of the features and the names, and still lacks its classifier. */
lp_status lp_model_new(lp_context *ctx, const lp_store *features, const lp_texts *classes,
                       lp_model **model);

lp_status lp_model_read(lp_context *ctx, lp_input *input, lp_model **model);

/* lp_model_predict, for rows whose views are at hand. Of `rows`, only the index and the count are
 * read. */
lp_status lp_model_classify(lp_context *ctx, const lp_model *model, const lp_views *views,
                            const lp_rows *rows, lp_prediction prediction);

/* Arrays for `rows` predictions, without probabilities. */
lp_status lp_prediction_new(lp_context *ctx, lp_arena *arena, size_t rows,
                            lp_prediction *prediction);
