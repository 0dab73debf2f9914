/* The encoder's kernels against doubles, on ordinary values and on those that fill their sums. */
#include "check.h"

#include "kernels/encoder.h"
#include "kernels/kernels.h"

enum { INPUTS = 1536, OUTPUTS = 2 * LP_BAND, CHANNELS = 64, KEYS = 515, STRIDE = 13 * LP_TOKENS };

static float *noise(lp_arena *arena, lp_random *random, size_t count) {
    float *values = zeros(arena, count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = (float)(2 * lp_random_unit(random) - 1);
    return values;
}

static void check_dense(const lp_encoder_kernels *kernels, lp_finish finish) {
    LP_SCRATCH(arena);
    lp_random random = lp_random_seeded(1);
    float *weights = noise(&arena, &random, OUTPUTS * INPUTS), row[INPUTS];
    float *x = noise(&arena, &random, INPUTS * LP_TOKENS), out[OUTPUTS][LP_TOKENS] = {{1}};
    /* The turn spreads one value in each group evenly, so every integer is the largest. */
    for (size_t k = 0; k < INPUTS; k++) {
        weights[k] = x[k * LP_TOKENS] = k % LP_TURN ? 0 : 1;
        weights[INPUTS + k] = -weights[k];
        x[k * LP_TOKENS + 1] = 0;
    }
    lp_dense dense = {.inputs = INPUTS,
                      .outputs = OUTPUTS,
                      .weights = zeros(&arena, OUTPUTS, INPUTS),
                      .offsets = zeros(&arena, OUTPUTS, sizeof(int32_t)),
                      .scales = zeros(&arena, OUTPUTS, sizeof(float)),
                      .biases = noise(&arena, &random, OUTPUTS)};
    for (size_t i = 0; i < OUTPUTS; i++) {
        for (size_t k = 0; k < INPUTS; k++)
            row[k] = weights[i * INPUTS + k] /= 16;
        kernels->set_weights(&dense, i, row);
    }
    lp_byte_panel bytes = {.words = zeros(&arena, INPUTS, LP_TOKENS)};
    kernels->quantize(INPUTS, (lp_panel){x, LP_TOKENS},
                      (lp_panel){noise(&arena, &random, INPUTS * LP_TOKENS), LP_TOKENS}, &bytes);
    kernels->dense(&dense, &bytes, finish, (lp_panel){*out, LP_TOKENS});
    for (size_t i = 0; i < OUTPUTS; i++)
        for (size_t t = 0; t < LP_TOKENS; t++) {
            double sum = dense.biases[i] + (finish == LP_ADD && !i && !t ? 1.0 : 0);
            for (size_t k = 0; k < INPUTS; k++)
                sum += (double)weights[i * INPUTS + k] * x[k * LP_TOKENS + t];
            const bool exact = t == 1 || (t == 0 && i < 2);
            assert_near(out[i][t], finish == LP_STORE_GELU ? sum * erfc(-sum / M_SQRT2) / 2 : sum,
                        exact ? 1e-3 : 0.07);
        }
}

TEST(a_dense_layer_is_near_its_exact_value) {
    for (size_t level = 0; lp_kernels_at(level); level++)
        for (lp_finish finish = LP_STORE; finish <= LP_ADD; finish++)
            check_dense(lp_kernels_at(level)->encoder, finish);
}

static void check_attention(const lp_encoder_kernels *kernels, size_t first, size_t count) {
    LP_SCRATCH(arena);
    lp_random random = lp_random_seeded(1);
    float *q = noise(&arena, &random, 3 * CHANNELS * STRIDE), *k = q + CHANNELS * STRIDE;
    float *v = k + CHANNELS * STRIDE, *scales = zeros(&arena, 3 * STRIDE, sizeof *scales);
    /* One query attends to all keys alike, and one channel of all values is the largest. */
    for (size_t c = 0; c < CHANNELS; c++)
        q[c * STRIDE + first] = 0;
    for (size_t t = 0; t < STRIDE; t++)
        v[t] = 1;
    const lp_head head = {.channels = CHANNELS,
                          .stride = STRIDE,
                          .queries = zeros(&arena, CHANNELS * STRIDE, sizeof(int16_t)),
                          .keys = zeros(&arena, CHANNELS * STRIDE, sizeof(int16_t)),
                          .values = zeros(&arena, CHANNELS * STRIDE, sizeof(int16_t)),
                          .query_scales = scales,
                          .key_scales = scales + STRIDE,
                          .value_scales = scales + 2 * STRIDE};
    const lp_attention a = {.first = first,
                            .count = count,
                            .queries = count,
                            .out = zeros(&arena, CHANNELS * STRIDE, sizeof(float)),
                            .scores = zeros(&arena, (count + LP_BAND) * LP_TOKENS, sizeof(float)),
                            .pairs = zeros(&arena, (count + LP_BAND) * LP_TOKENS, sizeof(int16_t))};
    for (size_t t = 0; t < STRIDE; t += LP_TOKENS)
        kernels->fill_head(&head, t,
                           (lp_panel[]){{q + t, STRIDE}, {k + t, STRIDE}, {v + t, STRIDE}});
    kernels->attend(&head, &a);
    for (size_t i = first; i < first + count; i += 1 + count / 50) {
        double total = 0, mixed[CHANNELS] = {0};
        for (size_t j = first; j < first + count; j++) {
            double score = 0;
            for (size_t c = 0; c < CHANNELS; c++)
                score += (double)q[c * STRIDE + i] * k[c * STRIDE + j];
            total += exp2(score);
            for (size_t c = 0; c < CHANNELS; c++)
                mixed[c] += exp2(score) * v[c * STRIDE + j];
        }
        for (size_t c = 0; c < CHANNELS; c++)
            assert_near(a.out[c * STRIDE + i], mixed[c] / total, 0.02);
    }
}

TEST(attention_is_near_its_exact_value) {
    static const size_t counts[] = {1, 2, 9, 16, 17, 33, 48, 49, KEYS};
    for (size_t level = 0; lp_kernels_at(level); level++)
        for (size_t i = 0; i < LP_COUNT(counts); i++)
            check_attention(lp_kernels_at(level)->encoder, 3 * i, counts[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_dense_layer_is_near_its_exact_value),
                                       cmocka_unit_test(attention_is_near_its_exact_value)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
