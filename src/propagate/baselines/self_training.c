/* Self-training (Yarowsky, 1995), with scikit-learn's constants: logistic regression adopts the
 * rows that it is sure of, and is trained again. The features count as scaled to a mean variance
 * of 1. */
#include "propagate/propagate.h"

#include "classify/logistic.h"

#include <float.h>
#include <math.h>

enum { ROUNDS = 10 };

static const float sure = 0.75F;

/* Trains on the rows that have a label, and gives the probabilities of all. */
static lp_status learn(lp_context *ctx, const lp_seeds *seeds, const int32_t *labels, float scale,
                       lp_matrix *probabilities) {
    const lp_matrix *x = &seeds->views->at[0].x;
    const lp_logistic_options options = lp_logistic_defaults(LP_SOFTMAX);
    LP_SCRATCH(scratch);
    LP_AUTO(lp_store_clear) lp_store store = {0};
    int32_t *rows, *classes;
    LP_NEW(ctx, &scratch, rows, seeds->rows);
    LP_NEW(ctx, &scratch, classes, seeds->rows);
    lp_training training = {.rows = {.matrix = *x, .index = rows},
                            .classes = classes,
                            .class_count = seeds->classes,
                            .scale = scale};
    for (size_t row = 0; row < seeds->rows; row++)
        if (labels[row] != LP_NO_CLASS) {
            rows[training.rows.count] = (int32_t)row;
            classes[training.rows.count++] = labels[row];
        }
    LP_TRY(lp_logistic_train(ctx, &training, &options, &store));
    return lp_linear_predict(ctx, &store, LP_SOFTMAX, x, probabilities);
}

/* Labels the open rows that are likelier than `least`, and counts them. */
static size_t adopt(const lp_matrix *probabilities, float least, lp_spread *spread) {
    size_t count = 0;
    for (size_t row = 0; row < probabilities->rows; row++) {
        const float *own = lp_float_row(probabilities, row);
        const size_t best = lp_largest(own, probabilities->columns);
        if (spread->labels[row] == LP_NO_CLASS && own[best] > least) {
            spread->labels[row] = (int32_t)best;
            count++;
        }
        spread->group_of[row] = spread->labels[row];
        spread->remoteness[row] = -own[best];
    }
    return count;
}

static lp_status train(lp_context *ctx, lp_arena *arena, const lp_seeds *seeds, lp_spread *spread) {
    LP_UNUSED(arena);
    const lp_rows rows = lp_all_rows(&seeds->views->at[0].x);
    LP_SCRATCH(scratch);
    lp_moments moments;
    lp_matrix probabilities;
    LP_TRY(lp_rows_moments(ctx, &scratch, &rows, &moments));
    LP_TRY(lp_matrix_new(ctx, &scratch, LP_FLOAT, seeds->rows, seeds->classes, &probabilities));
    const float variance =
        lp_total_variance(&moments, rows.matrix.columns) / (float)rows.matrix.columns;
    const float scale = variance > FLT_MIN ? 1 / sqrtf(variance) : 1;
    for (size_t row = 0; row < seeds->rows; row++)
        spread->labels[row] = seeds->answer_of[row];
    size_t round = 0;
    do
        LP_TRY(learn(ctx, seeds, spread->labels, scale, &probabilities));
    while (round++ < ROUNDS && adopt(&probabilities, sure, spread));
    adopt(&probabilities, 0, spread);
    spread->groups = seeds->classes;
    return LP_OK;
}

const lp_propagator lp_propagator_self_training = {
    .choice = {"self-training",
               "logistic regression, trained again on the rows that it is sure of"},
    .spread = train};
