#include "learn/ridge.h"

#include "kernels/algebra.h"

#include <string.h>

lp_status lp_ridge_solve(lp_context *ctx, lp_arena *arena, const lp_examples *examples,
                         const lp_matrix *kernel, double penalty, lp_ridge *ridge,
                         lp_matrix *held_out) {
    const size_t count = examples->rows.count, classes = examples->class_count;
    LP_SCRATCH(scratch);
    double *inverse;
    LP_NEW_GRID(ctx, &scratch, inverse, count, count);
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j <= i; j++)
            inverse[i * count + j] = lp_float_row(kernel, i)[j] + 1 + (i == j ? penalty : 0);
    if (!lp_cholesky(inverse, count))
        return LP_FAIL(ctx, LP_BAD_INPUT, "the values are too large to multiply; rescale them");
    lp_cholesky_invert(inverse, count);

    LP_TRY(lp_class_scores_new(ctx, arena, count, classes, &ridge->coefficients));
    LP_NEW(ctx, arena, ridge->intercepts, ridge->coefficients.columns);
    for (size_t i = 0; i < count; i++) {
        float *coefficients = lp_float_row(&ridge->coefficients, i),
              *scores = lp_float_row(held_out, i);
        for (size_t j = 0; j < count; j++)
            coefficients[examples->classes[j]] += (float)inverse[i * count + j];
        for (size_t c = 0; c < classes; c++) {
            ridge->intercepts[c] += coefficients[c];
            scores[c] = -coefficients[c] / (float)inverse[i * count + i];
        }
        scores[examples->classes[i]] += 1;
    }
    return LP_OK;
}

void lp_ridge_score(const lp_kernels *kernels, const lp_matrix *weights, const float *intercepts,
                    const float *values, size_t stride, size_t count, float *scores) {
    for (size_t i = 0; i < count; i++)
        memcpy(scores + i * weights->columns, intercepts, lp_row_size(weights));
    kernels->multiply(&(lp_product){.rows = count,
                                    .columns = weights->columns,
                                    .depth = weights->rows,
                                    .a = values,
                                    .a_stride = stride,
                                    .b = weights->values,
                                    .b_stride = weights->columns,
                                    .c = scores,
                                    .c_stride = weights->columns,
                                    .accumulate = true});
}
