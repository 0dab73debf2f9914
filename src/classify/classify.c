#include "classify/classify.h"

#include "classify/temper.h"

#include <string.h>

static const lp_classifier *const methods[] = {&lp_classifier_logistic, &lp_classifier_ovr,
                                               &lp_classifier_newton,   &lp_classifier_landmarks,
                                               &lp_classifier_vote,     &lp_classifier_mixture};

const lp_choices lp_classifiers = LP_CHOICE_POINTERS("classifier", methods);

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
    int32_t learned = (int32_t)training->class_count;
    LP_TRY(lp_store_put(ctx, store, "classifier.classes", &(lp_matrix){LP_INT, 1, 1, &learned}));
    return method->train(ctx, training, store);
}

void lp_prediction_decide(const lp_matrix *probabilities, size_t class_count,
                          lp_prediction prediction) {
    for (size_t row = 0; row < probabilities->rows; row++) {
        const float *values = lp_float_row(probabilities, row);
        const size_t best = lp_largest(values, probabilities->columns);
        prediction.classes[row] = (int32_t)best;
        prediction.confidence[row] = values[best];
        for (size_t c = 0; prediction.probabilities && c < class_count; c++)
            prediction.probabilities[row * class_count + c] =
                c < probabilities->columns ? values[c] : 0;
    }
}

/* A class that only an audit names comes last, and was not learned. */
static lp_status count_learned(lp_context *ctx, const lp_store *store, size_t class_count,
                               size_t *learned) {
    const int32_t *stored = &(int32_t){(int32_t)class_count};
    if (lp_store_find(store, "classifier.classes"))
        LP_TRY(lp_classes_load(ctx, store, "classifier.classes", 1, class_count + 1, &stored));
    *learned = (size_t)*stored;
    return *learned ? LP_OK : lp_store_damaged(ctx, "classifier.classes");
}

lp_status lp_classifier_predict(lp_context *ctx, const lp_store *store, const lp_matrix *x,
                                size_t class_count, lp_prediction prediction) {
    const char *name;
    size_t learned;
    LP_TRY(lp_store_get_text(ctx, store, "classifier", &name));
    LP_TRY(count_learned(ctx, store, class_count, &learned));
    const lp_classifier *method = lp_choose_any(ctx, &lp_classifiers, name);
    if (!method)
        return LP_BAD_OPTION;
    const size_t slab = lp_ceil_div(SLAB, class_count);
    for (size_t first = 0; first < x->rows; first += slab) {
        LP_SCRATCH(scratch);
        const lp_matrix part = lp_matrix_slice(x, first, lp_min(slab, x->rows - first));
        lp_matrix probabilities;
        LP_TRY(lp_matrix_new(ctx, &scratch, LP_FLOAT, part.rows, learned, &probabilities));
        LP_TRY(method->predict(ctx, store, &part, &probabilities));
        lp_temper(ctx, store, &probabilities);
        lp_prediction_decide(&probabilities, class_count,
                             lp_prediction_from(prediction, first, class_count));
    }
    return LP_OK;
}
