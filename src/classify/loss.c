#include "classify/loss.h"

#include <math.h>
#include <omp.h>
#include <string.h>

/* The rows are cut into parts that depend on their number alone, and summed in order. */
enum { TILE = LP_LINEAR_TILE, MOST_PARTS = 16, PART_ROWS = 4 * TILE };

struct lp_loss {
    const lp_training *training;
    const float *centre;
    lp_link link;
    lp_linear_tile *tiles;
    size_t parts;
    float *gradients;
    double *values;
    size_t value_stride;
};

lp_status lp_loss_new(lp_context *ctx, lp_arena *arena, const lp_training *training, lp_link link,
                      const float *centre, lp_loss **loss) {
    const size_t classes = training->class_count, columns = training->rows.matrix.columns;
    lp_loss *l;
    LP_NEW(ctx, arena, l, 1);
    *l = (lp_loss){.training = training,
                   .centre = centre,
                   .link = link,
                   .parts = lp_min(lp_ceil_div(training->rows.count, PART_ROWS), MOST_PARTS),
                   .value_stride = lp_round_up(classes, LP_PAD)};
    LP_TRY(lp_linear_tiles_new(ctx, arena, columns, classes, &l->tiles));
    LP_NEW_GRID(ctx, arena, l->gradients, l->parts * classes, lp_linear_stride(columns));
    LP_NEW_GRID(ctx, arena, l->values, l->parts, l->value_stride);
    *loss = l;
    return LP_OK;
}

/* These two turn scores into residuals and return the loss. Both take one logarithm a tile, of a
 * product that a double can hold. */
static double binary_residuals(const lp_kernels *kernels, float *scores, const int32_t *truth,
                               int32_t class, size_t count) {
    float odds[TILE], loss = 0, product = 1;
    for (size_t i = 0; i < TILE; i++)
        odds[i] = -fabsf(scores[i]);
    kernels->exponentiate(odds, TILE);
#pragma omp simd reduction(+ : loss) reduction(* : product)
    for (size_t i = 0; i < count; i++) {
        const float sign = truth[i] == class ? -1 : 1, error = sign * scores[i];
        loss += error > 0 ? error : 0;
        product *= 1 + odds[i];
        scores[i] = sign * (error > 0 ? 1 : odds[i]) / (1 + odds[i]);
    }
    return loss + log((double)product);
}

static double softmax_residuals(lp_linear_tile *tile, size_t classes, const int32_t *truth,
                                size_t count) {
    float own[TILE], top[TILE], totals[TILE];
    for (size_t i = 0; i < count; i++)
        own[i] = tile->scores[(size_t)truth[i] * TILE + i];
    lp_linear_softmax(tile, classes, top, totals);
    double loss = 0, product = 1;
    for (size_t i = 0; i < count; i++) {
        loss += top[i] - own[i];
        product *= totals[i];
        tile->scores[(size_t)truth[i] * TILE + i] -= 1;
    }
    return loss + log(product);
}

static void evaluate_part(lp_loss *loss, size_t part, const int32_t *classes,
                          const lp_matrix *weights) {
    const lp_training *training = loss->training;
    const size_t tiles = lp_ceil_div(training->rows.count, TILE), stride = weights->columns;
    lp_linear_tile *tile = &loss->tiles[omp_get_thread_num()];
    float *gradient = loss->gradients + part * training->class_count * stride;
    double *values = loss->values + part * loss->value_stride;
    memset(values, 0, weights->rows * sizeof *values);
    for (size_t t = part * tiles / loss->parts; t < (part + 1) * tiles / loss->parts; t++) {
        const size_t count = lp_min(TILE, training->rows.count - t * TILE);
        const lp_rows rows = lp_rows_slice(&training->rows, t * TILE, count);
        const int32_t *truth = training->classes + t * TILE;
        lp_linear_score(tile, &rows, loss->centre, weights);
        if (loss->link == LP_SOFTMAX)
            values[0] += softmax_residuals(tile, weights->rows, truth, count);
        else
            for (size_t c = 0; c < weights->rows; c++)
                values[c] += binary_residuals(tile->kernels, tile->scores + c * TILE, truth,
                                              classes[c], count);
        tile->kernels->multiply(&(lp_product){.rows = weights->rows,
                                              .columns = stride,
                                              .depth = count,
                                              .a = tile->scores,
                                              .a_stride = TILE,
                                              .b = tile->rows,
                                              .b_stride = stride,
                                              .c = gradient,
                                              .c_stride = stride,
                                              .accumulate = t > part * tiles / loss->parts});
    }
}

void lp_loss_evaluate(const lp_context *ctx, lp_loss *loss, const int32_t *classes,
                      const lp_matrix *weights, lp_matrix *gradient, double *values) {
#pragma omp parallel for num_threads(ctx->threads) schedule(dynamic) if (loss->parts > 1)
    for (size_t part = 0; part < loss->parts; part++)
        evaluate_part(loss, part, classes, weights);

    const size_t size = weights->rows * weights->columns;
    const double share = 1 / (double)loss->training->rows.count;
    float *sum = gradient->values;
    memset(sum, 0, size * sizeof *sum);
    memset(values, 0, weights->rows * sizeof *values);
    for (size_t part = 0; part < loss->parts; part++) {
        const float *own = loss->gradients + part * loss->training->class_count * weights->columns;
        for (size_t at = 0; at < size; at++)
            sum[at] += (float)share * own[at];
        for (size_t c = 0; c < weights->rows; c++)
            values[c] += share * loss->values[part * loss->value_stride + c];
    }
}
