#include "classify/logistic.h"

#include "classify/lbfgs.h"
#include "classify/loss.h"
#include "classify/whitening.h"

#include <math.h>
#include <string.h>

enum { MOST_PASSES = 1000 };

/* What p (1 - p) averages near the solution. It balances the covariance against the ridge in the
 * preconditioner, and so bears on the speed alone. */
static const double typical_curvature = 0.01;

/* Softmax is one problem of all classes, and one-vs-rest a problem for each. Those that are still
 * open are packed at the front of the arrays below, and share each pass over the rows. */
typedef struct trainer {
    const lp_training *training;
    double ridge, tolerance;
    lp_linear model;
    lp_whitening whitening;
    lp_loss *loss;

    size_t width, open; /* Classes in a problem, and open problems. */
    lp_lbfgs *solvers;
    int32_t *classes;
    lp_matrix weights, gradient;
    double *values, *steepness;
} trainer;

lp_logistic_options lp_logistic_defaults(lp_link link) {
    return (lp_logistic_options){.link = link, .c = 1, .tolerance = 1e-4};
}

static lp_status set_up(lp_context *ctx, lp_arena *arena, lp_link link, trainer *t) {
    const lp_rows *rows = &t->training->rows;
    const size_t classes = t->training->class_count,
                 stride = lp_linear_stride(rows->matrix.columns);
    lp_rows sample;
    lp_moments moments;
    LP_TRY(lp_rows_sample(ctx, arena, rows, 4096, &sample));
    LP_TRY(lp_rows_moments(ctx, arena, &sample, &moments));
    t->model.centre = moments.mean;
    LP_TRY(lp_whitening_new(ctx, arena, rows, moments.mean, t->ridge / typical_curvature,
                            &t->whitening));
    LP_TRY(lp_loss_new(ctx, arena, t->training, link, moments.mean, &t->loss));
    LP_TRY(lp_matrix_new(ctx, arena, LP_FLOAT, classes, stride, &t->model.weights));
    LP_TRY(lp_matrix_new(ctx, arena, LP_FLOAT, classes, stride, &t->weights));
    LP_TRY(lp_matrix_new(ctx, arena, LP_FLOAT, classes, stride, &t->gradient));
    t->width = link == LP_SOFTMAX ? classes : 1;
    t->open = classes / t->width;
    LP_NEW(ctx, arena, t->classes, classes);
    LP_NEW(ctx, arena, t->values, classes);
    LP_NEW(ctx, arena, t->steepness, t->open);
    LP_NEW(ctx, arena, t->solvers, t->open);
    for (size_t p = 0; p < t->open; p++)
        LP_TRY(lp_lbfgs_new(ctx, arena, t->width * stride, &t->solvers[p]));
    for (size_t c = 0; c < classes; c++)
        t->classes[c] = (int32_t)c;
    return LP_OK;
}

/* Adds the penalty of one line of weights, and measures its gradient as scikit-learn would: on
 * scaled rows that are not centred. */
static void penalise(trainer *t, size_t line) {
    const size_t columns = t->whitening.columns, problem = line / t->width;
    const float *weights = lp_float_row(&t->weights, line), *centre = t->model.centre;
    float *gradient = lp_float_row(&t->gradient, line);
    const float intercept = gradient[columns];
    double norm = 0;
    float steepest = 0;
#pragma omp simd reduction(+ : norm) reduction(max : steepest)
    for (size_t j = 0; j < columns; j++) {
        norm += (double)weights[j] * weights[j];
        gradient[j] += (float)t->ridge * weights[j];
        const float slope = fabsf(gradient[j] + centre[j] * intercept);
        steepest = slope > steepest ? slope : steepest;
    }
    t->values[problem] += t->ridge * norm / 2;
    t->steepness[problem] =
        fmax(t->steepness[problem], fmaxf(steepest * t->training->scale, fabsf(intercept)));
}

static void evaluate(const lp_context *ctx, trainer *t) {
    t->weights.rows = t->gradient.rows = t->open * t->width;
    for (size_t p = 0; p < t->open; p++) {
        memcpy(lp_row(&t->weights, p * t->width), t->solvers[p].point,
               t->width * lp_row_size(&t->weights));
        t->steepness[p] = 0;
    }
    lp_whitening_to_weights(&t->whitening, &t->weights);
    lp_loss_evaluate(ctx, t->loss, t->classes, &t->weights, &t->gradient, t->values);
    for (size_t line = 0; line < t->weights.rows; line++)
        penalise(t, line);
    lp_whitening_from_gradient(&t->whitening, &t->gradient);
}

/* Moves each open problem on, or closes it. Returns the steepest gradient among them. */
static double advance(trainer *t) {
    const size_t size = t->width * lp_row_size(&t->weights);
    size_t kept = 0;
    double steepest = t->tolerance;
    for (size_t p = 0; p < t->open; p++) {
        lp_lbfgs *solver = &t->solvers[p];
        memcpy(solver->gradient, lp_row(&t->gradient, p * t->width), size);
        const bool solved = t->steepness[p] <= t->tolerance;
        const bool moving = !solved && lp_lbfgs_advance(solver, t->values[p]);
        memcpy(lp_row(&t->model.weights, (size_t)t->classes[p]),
               solved ? solver->point : solver->base, size);
        steepest = fmax(steepest, t->steepness[p]);
        if (moving) {
            t->classes[kept] = t->classes[p];
            t->solvers[kept++] = *solver;
        }
    }
    t->open = kept;
    return steepest;
}

lp_status lp_logistic_train(lp_context *ctx, const lp_training *training,
                            const lp_logistic_options *options, lp_store *store) {
    /* For two classes scikit-learn fits a single line, the difference of our two. */
    const double lines = options->link == LP_SOFTMAX && training->class_count == 2 ? 2 : 1;
    trainer t = {.training = training,
                 .ridge =
                     lines / (options->c * (double)training->rows.count * pow(training->scale, 2)),
                 .tolerance = options->tolerance};
    LP_SCRATCH(scratch);
    LP_TRY(set_up(ctx, &scratch, options->link, &t));
    for (size_t pass = 0; t.open && pass < MOST_PASSES; pass++) {
        evaluate(ctx, &t);
        LP_TRY(lp_progress(ctx, "training", fmax(0, log(advance(&t)) / log(t.tolerance))));
    }
    if (t.open)
        lp_note(ctx, "the classifier had not converged after %d passes", MOST_PASSES);
    lp_whitening_to_weights(&t.whitening, &t.model.weights);
    return lp_linear_save(ctx, &t.model, t.whitening.columns, store);
}

static lp_status train_softmax(lp_context *ctx, const lp_training *training, lp_store *store) {
    const lp_logistic_options options = lp_logistic_defaults(LP_SOFTMAX);
    return lp_logistic_train(ctx, training, &options, store);
}

static lp_status predict_softmax(lp_context *ctx, const lp_store *store, const lp_matrix *x,
                                 lp_matrix *probabilities) {
    return lp_linear_predict(ctx, store, LP_SOFTMAX, x, probabilities);
}

static lp_status train_ovr(lp_context *ctx, const lp_training *training, lp_store *store) {
    const lp_logistic_options options = lp_logistic_defaults(LP_ONE_VS_REST);
    return lp_logistic_train(ctx, training, &options, store);
}

const lp_classifier lp_classifier_logistic = {
    {"logistic", "multinomial logistic regression"}, train_softmax, predict_softmax};
const lp_classifier lp_classifier_ovr = {
    {"ovr", "one-vs-rest logistic regression"}, train_ovr, lp_linear_predict_ovr};
