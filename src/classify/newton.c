/* One-vs-rest logistic regression with C = 1, solved to the last digits by Newton's method in
 * doubles. Published figures can be matched only so; the cost is cubic in the columns. */
#include "classify/linear.h"

#include "base/blas.h"
#include "kernels/algebra.h"

#include <gsl/gsl_blas.h>
#include <math.h>
#include <omp.h>

enum { MOST_COLUMNS = 2048, MOST_STEPS = 100, MOST_HALVINGS = 40 };

/* One thread's room for one class's problem. The last of the weights is the intercept. */
typedef struct problem {
    gsl_matrix x, weighted, hessian;
    gsl_vector weights, gradient, step, margins;
    const int32_t *classes;
    int32_t class;
} problem;

static double sign_of(const problem *p, size_t row) {
    return p->classes[row] == p->class ? 1 : -1;
}

/* The objective at the weights, whose margins it leaves behind. */
static double objective(problem *p) {
    gsl_blas_dgemv(CblasNoTrans, 1, &p->x, &p->weights, 0, &p->margins);
    double value = 0;
    for (size_t row = 0; row < p->margins.size; row++) {
        const double margin = p->margins.data[row] *= sign_of(p, row);
        value += fmax(-margin, 0) + log1p(exp(-fabs(margin)));
    }
    for (size_t j = 0; j + 1 < p->weights.size; j++)
        value += pow(p->weights.data[j], 2) / 2;
    return value;
}

/* Finds the Newton step from the margins, and returns twice the gain that it promises, or NaN. */
static double find_step(problem *p) {
    const size_t width = p->weights.size;
    size_t kept = 0;
    for (size_t row = 0; row < p->margins.size; row++) {
        const double miss = 1 / (1 + exp(p->margins.data[row])), root = sqrt(miss * (1 - miss));
        p->margins.data[row] = -sign_of(p, row) * miss;
        /* Rows far from the boundary hardly bend the objective; the gradient still has them. */
        if (root < 1e-3 && kept)
            continue;
        for (size_t j = 0; j < width; j++)
            p->weighted.data[kept * width + j] = root * p->x.data[row * width + j];
        kept++;
    }
    gsl_vector_memcpy(&p->gradient, &p->weights);
    p->gradient.data[width - 1] = 0;
    gsl_blas_dgemv(CblasTrans, 1, &p->x, &p->margins, 1, &p->gradient);
    const gsl_matrix bent = gsl_matrix_submatrix(&p->weighted, 0, 0, kept, width).matrix;
    gsl_blas_dsyrk(CblasLower, CblasTrans, 1, &bent, 0, &p->hessian);
    /* The extra billionth keeps it positive definite despite rounding. */
    for (size_t j = 0; j < width; j++)
        p->hessian.data[j * width + j] +=
            1e-9 * p->hessian.data[j * width + j] + (j + 1 < width ? 1 : 1e-9);
    if (!lp_cholesky(p->hessian.data, width)) /* GSL's would abort. */
        return NAN;
    gsl_vector_memcpy(&p->step, &p->gradient);
    lp_cholesky_solve(p->hessian.data, width, p->step.data, 1);
    double promise;
    gsl_blas_ddot(&p->gradient, &p->step, &promise);
    return promise;
}

/* Returns whether it converged. */
static bool solve(problem *p) {
    LP_SERIAL_BLAS();
    gsl_vector_set_zero(&p->weights);
    double value = objective(p);
    for (int steps = 0; steps < MOST_STEPS; steps++) {
        const double promise = find_step(p), before = value;
        if (!(promise > 1e-11 * value))
            return !isnan(promise);
        gsl_blas_daxpy(-1, &p->step, &p->weights);
        value = objective(p);
        for (int halvings = 1; value > before && halvings < MOST_HALVINGS; halvings++) {
            gsl_blas_daxpy(ldexp(1, -halvings), &p->step, &p->weights);
            value = objective(p);
        }
    }
    return false;
}

static lp_status new_matrix(lp_context *ctx, lp_arena *arena, size_t rows, size_t columns,
                            gsl_matrix *matrix) {
    double *values;
    LP_NEW_GRID(ctx, arena, values, rows, columns);
    *matrix = gsl_matrix_view_array(values, rows, columns).matrix;
    return LP_OK;
}

static lp_status new_problem(lp_context *ctx, lp_arena *arena, problem *p) {
    const size_t rows = p->x.size1, width = p->x.size2;
    gsl_matrix vectors, margins;
    LP_TRY(new_matrix(ctx, arena, rows, width, &p->weighted));
    LP_TRY(new_matrix(ctx, arena, width, width, &p->hessian));
    LP_TRY(new_matrix(ctx, arena, 3, width, &vectors));
    LP_TRY(new_matrix(ctx, arena, 1, rows, &margins));
    p->weights = gsl_matrix_row(&vectors, 0).vector;
    p->gradient = gsl_matrix_row(&vectors, 1).vector;
    p->step = gsl_matrix_row(&vectors, 2).vector;
    p->margins = gsl_matrix_row(&margins, 0).vector;
    return LP_OK;
}

static lp_status train(lp_context *ctx, const lp_training *training, lp_store *store) {
    const lp_rows *rows = &training->rows;
    const size_t columns = rows->matrix.columns;
    if (columns > MOST_COLUMNS)
        return LP_FAIL(ctx, LP_BAD_INPUT,
                       "newton takes up to %d features, not %zu; ovr has no limit", MOST_COLUMNS,
                       columns);
    LP_SCRATCH(scratch);
    lp_moments moments;
    LP_TRY(lp_rows_moments(ctx, &scratch, rows, &moments));
    lp_linear model = {.centre = moments.mean};
    LP_TRY(lp_matrix_new(ctx, &scratch, LP_FLOAT, training->class_count, lp_linear_stride(columns),
                         &model.weights));
    gsl_matrix x;
    LP_TRY(new_matrix(ctx, &scratch, rows->count, columns + 1, &x));
    for (size_t i = 0; i < rows->count; i++) {
        double *row = x.data + i * x.size2;
        for (size_t j = 0; j < columns; j++)
            row[j] = training->scale *
                     ((double)lp_value(&rows->matrix, lp_rows_at(rows, i), j) - moments.mean[j]);
        row[columns] = 1;
    }
    problem *problems;
    LP_NEW(ctx, &scratch, problems, (size_t)ctx->threads);
    for (problem *p = problems; p < problems + ctx->threads; p++) {
        *p = (problem){.x = x, .classes = training->classes};
        LP_TRY(new_problem(ctx, &scratch, p));
    }
    bool converged = true;
#pragma omp parallel for num_threads(ctx->threads) schedule(dynamic) reduction(&& : converged)
    for (size_t c = 0; c < training->class_count; c++) {
        problem *p = &problems[omp_get_thread_num()];
        p->class = (int32_t)c;
        converged = solve(p) && converged;
        for (size_t j = 0; j <= columns; j++)
            lp_float_row(&model.weights, c)[j] =
                (float)(p->weights.data[j] * (j < columns ? training->scale : 1));
    }
    if (!converged)
        lp_note(ctx, "the classifier stopped before it converged; try `features=standard`");
    return lp_linear_save(ctx, &model, columns, store);
}

const lp_classifier lp_classifier_newton = {
    {"newton", "ovr, solved exactly; for small data"}, train, lp_linear_predict_ovr};
