/* Prediction by a Gaussian mixture, each of whose components stands for a class. */
#include "classify/classify.h"
#include "classify/mixture.h"

static lp_status predict(lp_context *ctx, const lp_store *store, const lp_matrix *x,
                         lp_matrix *probabilities) {
    LP_SCRATCH(scratch);
    lp_matrix peaks, shares;
    const int32_t *classes;
    LP_TRY(lp_store_get(ctx, store, "mixture.peaks", LP_DOUBLE, LP_ANY, 1, &peaks));
    LP_TRY(lp_classes_load(ctx, store, "mixture.classes", peaks.rows, probabilities->columns,
                           &classes));
    LP_TRY(lp_matrix_new(ctx, &scratch, LP_FLOAT, x->rows, peaks.rows, &shares));
    LP_TRY(lp_mixture_predict(ctx, store, x, &shares));
    for (size_t row = 0; row < x->rows; row++)
        for (size_t c = 0; c < peaks.rows; c++)
            lp_float_row(probabilities, row)[classes[c]] += lp_float_row(&shares, row)[c];
    return LP_OK;
}

const lp_classifier lp_classifier_mixture = {{"mixture", .hidden = true}, .predict = predict};
