#include "classify/classify.h"

#include "classify/temper.h"

#include <string.h>

static const lp_classifier *const methods[] = {&lp_classifier_logistic, &lp_classifier_ovr,
                                               &lp_classifier_newton,   &lp_classifier_landmarks,
                                               &lp_classifier_vote,     &lp_classifier_mixture};

/* The last two cannot be trained. */
const lp_choices lp_classifiers = {"classifier", methods, LP_COUNT(methods) - 2};
static const lp_choices predictors = LP_CHOICE_POINTERS("classifier", methods);

/* Rows are predicted in slabs of about this many probabilities. */
enum { SLAB = 1 << 20 };

lp_status lp_classifier_name(lp_context *ctx, const lp_classifier *method, lp_store *store) {
    return lp_store_put_texts(ctx, store, "classifier", &method->choice.name, 1);
}

lp_status lp_classes_load(lp_context *ctx, const lp_store *store, const char *name, size_t count,
                          size_t class_count, const int32_t **classes) {
    lp_matrix line;
    LP_TRY(lp_store_get(ctx, store, name, LP_INT, 1, count, &line));
    *classes = line.values;
    for (size_t i = 0; i < count; i++)
        if ((size_t)(*classes)[i] >= class_count)
            return lp_store_damaged(ctx, name);
    return LP_OK;
}

lp_status lp_classifier_train(lp_context *ctx, const char *name, const lp_training *training,
                              lp_store *store) {
    const lp_classifier *method;
    LP_CHOOSE(ctx, &lp_classifiers, name, method);
    LP_TRY(lp_classifier_name(ctx, method, store));
    return method->train(ctx, training, store);
}

static void decide(const lp_matrix *probabilities, lp_prediction prediction) {
    for (size_t row = 0; row < probabilities->rows; row++) {
        const float *line = lp_float_row(probabilities, row);
        const size_t best = lp_largest(line, probabilities->columns);
        prediction.classes[row] = (int32_t)best;
        prediction.confidence[row] = line[best];
    }
    if (prediction.probabilities)
        memcpy(prediction.probabilities, probabilities->values,
               probabilities->rows * lp_row_size(probabilities));
}

lp_status lp_classifier_predict(lp_context *ctx, const lp_store *store, const lp_matrix *x,
                                size_t class_count, lp_prediction prediction) {
    const char *name;
    const lp_classifier *method;
    LP_TRY(lp_store_get_text(ctx, store, "classifier", &name));
    LP_CHOOSE(ctx, &predictors, name, method);
    const size_t slab = lp_ceil_div(SLAB, class_count);
    for (size_t first = 0; first < x->rows; first += slab) {
        LP_SCRATCH(scratch);
        const lp_matrix part = lp_matrix_slice(x, first, lp_min(slab, x->rows - first));
        lp_matrix probabilities;
        LP_TRY(lp_matrix_new(ctx, &scratch, LP_FLOAT, part.rows, class_count, &probabilities));
        LP_TRY(method->predict(ctx, store, &part, &probabilities));
        lp_temper(ctx, store, &probabilities);
        decide(&probabilities, lp_prediction_from(prediction, first, class_count));
    }
    return LP_OK;
}
