#include "learn/blend.h"

#include <math.h>
#include <string.h>

enum { MOST_JURORS = 2000, BISECTIONS = 8, EM_STEPS = 50 };

/* The sharpness has a gamma prior of this shape, whose mode suits scores from 0 to 1. It decides
 * only where there are few jurors, or where all are right. Below the mode it pulls half as hard, so
 * that answers that tell nothing give no confidence. */
static const float prior_shape = 3;

static float usual_sharpness(size_t classes) {
    return 4 + 2 * logf((float)classes / 2);
}

lp_status lp_jury_new(lp_context *ctx, lp_arena *arena, const int32_t *classes,
                      const float *weights, size_t count, size_t class_count, lp_jury *jury) {
    LP_SCRATCH(scratch);
    size_t *sizes;
    int32_t *index;
    LP_NEW(ctx, &scratch, sizes, class_count);
    LP_NEW(ctx, &scratch, index, count);
    for (size_t i = 0; i < count; i++)
        sizes[classes[i]]++;
    lp_rows able = {.index = index}, drawn;
    for (size_t i = 0; i < count; i++)
        if (sizes[classes[i]] > 1)
            index[able.count++] = (int32_t)i;
    LP_TRY(lp_rows_sample(ctx, &scratch, &able, MOST_JURORS, &drawn));
    *jury = (lp_jury){.count = drawn.count, .class_count = class_count};
    LP_NEW(ctx, arena, jury->at, jury->count);
    float mean = 0;
    for (size_t i = 0; i < jury->count; i++)
        mean += weights[drawn.index[i]] / (float)jury->count;
    for (size_t i = 0; i < jury->count; i++) {
        const int32_t answer = drawn.index[i];
        jury->at[i] = (lp_juror){answer, classes[answer], weights[answer] / mean};
    }
    return LP_OK;
}

static void softmax(const float *scores, size_t classes, float sharpness, float *probabilities) {
    const float top = scores[lp_largest(scores, classes)];
    float total = 0;
    for (size_t c = 0; c < classes; c++)
        total += probabilities[c] = expf(sharpness * (scores[c] - top));
    for (size_t c = 0; c < classes; c++)
        probabilities[c] /= total;
}

/* The log-likelihood's slope, which falls as the sharpness grows. */
static double slope(const lp_jury *jury, const lp_matrix *held_out, float sharpness,
                    float *probabilities) {
    double sum = 0;
    for (const lp_juror *juror = jury->at; juror < jury->at + jury->count; juror++) {
        const float *scores = lp_float_row(held_out, (size_t)juror->answer);
        softmax(scores, jury->class_count, sharpness, probabilities);
        float expected = 0;
        for (size_t c = 0; c < jury->class_count; c++)
            expected += probabilities[c] * scores[c];
        sum += juror->weight * (scores[juror->class] - expected);
    }
    return sum;
}

static float find_sharpness(const lp_jury *jury, const lp_matrix *held_out, float *probabilities) {
    const float usual = usual_sharpness(jury->class_count);
    float low = usual / 32, high = usual * 32;
    for (int step = 0; step < BISECTIONS; step++) {
        const float middle = sqrtf(low * high);
        const float shape = middle < usual ? prior_shape / 2 : prior_shape;
        if (slope(jury, held_out, middle, probabilities) > shape * (1 / usual - 1 / middle))
            low = middle;
        else
            high = middle;
    }
    return sqrtf(low * high);
}

/* By EM. `right` has a row for each juror: the probability that each learner gave its class. */
static lp_status find_weights(lp_context *ctx, const lp_matrix *right, lp_trust *trust) {
    const size_t learners = right->columns;
    LP_SCRATCH(scratch);
    float *imagined, *shares, total = (float)right->rows;
    LP_NEW(ctx, &scratch, imagined, learners);
    LP_NEW(ctx, &scratch, shares, learners);
    for (size_t m = 0; m < learners; m++)
        total += imagined[m] = trust[m].weight;
    for (int step = 0; step < EM_STEPS; step++) {
        memcpy(shares, imagined, learners * sizeof *shares);
        for (size_t i = 0; i < right->rows; i++) {
            const float *own = lp_float_row(right, i);
            float likelihood = 0;
            for (size_t m = 0; m < learners; m++)
                likelihood += trust[m].weight * own[m];
            for (size_t m = 0; m < learners; m++)
                shares[m] += trust[m].weight * own[m] / likelihood;
        }
        for (size_t m = 0; m < learners; m++)
            trust[m].weight = shares[m] / total;
    }
    return LP_OK;
}

lp_status lp_blend_learn(lp_context *ctx, const lp_jury *jury, const lp_matrix *held_out,
                         size_t learners, lp_trust *trust) {
    LP_SCRATCH(scratch);
    lp_matrix right, spare;
    LP_TRY(lp_matrix_new(ctx, &scratch, LP_FLOAT, jury->count, learners, &right));
    LP_TRY(lp_matrix_new(ctx, &scratch, LP_FLOAT, learners, lp_round_up(jury->class_count, 16),
                         &spare));
#pragma omp parallel for num_threads(ctx->threads) schedule(dynamic)
    for (size_t m = 0; m < learners; m++) {
        float *probabilities = lp_float_row(&spare, m);
        trust[m].sharpness = find_sharpness(jury, &held_out[m], probabilities);
        for (size_t i = 0; i < jury->count; i++) {
            softmax(lp_float_row(&held_out[m], (size_t)jury->at[i].answer), jury->class_count,
                    trust[m].sharpness, probabilities);
            lp_float_row(&right, i)[m] = probabilities[jury->at[i].class] + 1e-6F;
        }
    }
    return find_weights(ctx, &right, trust);
}

void lp_blend_add(const lp_matrix *scores, lp_trust trust, lp_matrix *sums) {
    const float factor = trust.weight * trust.sharpness;
    for (size_t row = 0; row < sums->rows; row++)
        for (size_t c = 0; c < sums->columns; c++)
            lp_float_row(sums, row)[c] += factor * lp_float_row(scores, row)[c];
}

void lp_blend_finish(const lp_context *ctx, lp_matrix *sums) {
#pragma omp parallel for num_threads(ctx->threads) if (sums->rows > 4096)
    for (size_t row = 0; row < sums->rows; row++)
        softmax(lp_float_row(sums, row), sums->columns, 1, lp_float_row(sums, row));
}
