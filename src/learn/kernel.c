/* Kernel ridge regression with exp(-d^2 / 2m), where m is the median d^2 between answers: on a view
 * as it is, and with its columns weighed by their importance. */
#include "learn/ridge.h"

#include "neighbours/pairs.h"

#include <gsl/gsl_statistics_float.h>
#include <math.h>
#include <string.h>

static const double penalty = 0.1;
/* A column with less than this share of the greatest importance is left out. */
static const float negligible = 0.01F;

typedef struct machine {
    /* If the columns are weighed: those that count, and their factors. */
    int32_t *columns;
    float *factors;
    size_t column_count;
    lp_matrix examples;
    float sharpness;
    lp_ridge ridge;
} machine;

static lp_status keep_important(lp_context *ctx, lp_arena *arena, const lp_examples *examples,
                                machine *m) {
    const size_t columns = examples->rows.matrix.columns;
    LP_NEW(ctx, arena, m->columns, columns);
    LP_NEW(ctx, arena, m->factors, columns);
    const float most = examples->importance[lp_largest(examples->importance, columns)];
    for (size_t j = 0; j < columns; j++)
        if (examples->importance[j] >= negligible * most) {
            m->columns[m->column_count] = (int32_t)j;
            m->factors[m->column_count++] = sqrtf(examples->importance[j] / most);
        }
    return LP_OK;
}

/* The rows as the machine compares them. */
static lp_status weigh(lp_context *ctx, lp_arena *arena, const machine *m, const lp_rows *rows,
                       lp_rows *weighed) {
    *weighed = *rows;
    if (!m->columns)
        return LP_OK;
    lp_matrix x;
    LP_TRY(lp_matrix_new(ctx, arena, LP_FLOAT, rows->count, m->column_count, &x));
#pragma omp parallel for num_threads(ctx->threads) if (rows->count > 1024)
    for (size_t i = 0; i < rows->count; i++)
        for (size_t k = 0; k < m->column_count; k++)
            lp_float_row(&x, i)[k] =
                m->factors[k] * lp_value(&rows->matrix, lp_rows_at(rows, i), (size_t)m->columns[k]);
    *weighed = lp_all_rows(&x);
    return LP_OK;
}

/* Over the pairs that differ. */
static lp_status find_sharpness(lp_context *ctx, const lp_matrix *squared, float *sharpness) {
    LP_SCRATCH(scratch);
    float *pairs;
    size_t count = 0;
    LP_NEW_GRID(ctx, &scratch, pairs, squared->rows, squared->rows / 2 + 1);
    for (size_t i = 0; i < squared->rows; i++)
        for (size_t j = 0; j < i; j++)
            if (isnormal(lp_float_row(squared, i)[j]))
                pairs[count++] = lp_float_row(squared, i)[j];
    *sharpness = count ? 0.5F / gsl_stats_float_select(pairs, 1, count, count / 2) : 1;
    return LP_OK;
}

static lp_status fit_machine(lp_context *ctx, lp_arena *arena, const lp_examples *examples,
                             machine *m, lp_learned *learned) {
    LP_SCRATCH(scratch);
    lp_rows weighed;
    lp_matrix kernel;
    LP_TRY(weigh(ctx, &scratch, m, &examples->rows, &weighed));
    LP_TRY(lp_rows_copy(ctx, arena, &weighed, &m->examples));
    LP_TRY(lp_pairs_matrix(ctx, &scratch, &weighed, false, &kernel));
    LP_TRY(find_sharpness(ctx, &kernel, &m->sharpness));
    lp_gaussian(lp_kernels_pick(), m->sharpness, kernel.values, kernel.rows * kernel.columns);
    learned->state = m;
    return lp_ridge_solve(ctx, arena, examples, &kernel, penalty, &m->ridge, &learned->held_out);
}

static lp_status fit(lp_context *ctx, lp_arena *arena, const lp_examples *examples,
                     lp_learned *learned) {
    machine *m;
    LP_NEW(ctx, arena, m, 1);
    return fit_machine(ctx, arena, examples, m, learned);
}

static lp_status fit_weighted(lp_context *ctx, lp_arena *arena, const lp_examples *examples,
                              lp_learned *learned) {
    machine *m;
    LP_NEW(ctx, arena, m, 1);
    LP_TRY(keep_important(ctx, arena, examples, m));
    return fit_machine(ctx, arena, examples, m, learned);
}

typedef struct scoring {
    const machine *machine;
    lp_matrix *scores;
} scoring;

static void score_tile(void *user, lp_scanner *scanner, size_t first) {
    const scoring *s = user;
    const lp_ridge *ridge = &s->machine->ridge;
    for (size_t i = 0; i < scanner->queries.count; i++)
        lp_gaussian(scanner->kernels, s->machine->sharpness, scanner->squared + i * scanner->stride,
                    scanner->targets->padded);
    lp_ridge_score(scanner->kernels, &ridge->coefficients, ridge->intercepts, scanner->squared,
                   scanner->stride, scanner->queries.count, lp_float_row(s->scores, first));
}

static lp_status score(lp_context *ctx, const void *state, const lp_rows *rows, lp_matrix *scores) {
    const machine *m = state;
    const lp_rows examples = lp_all_rows(&m->examples);
    LP_SCRATCH(scratch);
    lp_rows weighed;
    LP_TRY(weigh(ctx, &scratch, m, rows, &weighed));
    return lp_scan(ctx, &weighed, &examples, score_tile, &(scoring){m, scores});
}

const lp_learner lp_learner_kernel = {.choice = {"kernel", "kernel ridge regression"},
                                      .most_examples = LP_MOST_RIDGE_EXAMPLES,
                                      .fit = fit,
                                      .score = score};
const lp_learner lp_learner_weighted = {
    .choice = {"weighted", "the same, on the columns that the forest found important"},
    .needs_importance = true,
    .most_examples = LP_MOST_RIDGE_EXAMPLES,
    .fit = fit_weighted,
    .score = score};
