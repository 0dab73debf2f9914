/* The kernels of encoder.h, for every instruction set. See shared.h for what they are made of. */
#pragma once

#include "kernels/encoder.h"
#include "kernels/vector.h"

#include <math.h>

typedef uint32_t word_vector __attribute__((vector_size(LANES * sizeof(uint32_t))));
typedef int16_t short_vector __attribute__((vector_size(LANES * sizeof(int16_t))));

/* A tile's sums take 24 of AVX-512's 32 registers, and 8 of the others' 16. */
enum { SUM_ROWS = LANES == 16 ? 8 : 4, SUM_VECTORS = LANES == 16 ? 3 : 2 };
enum { SUM_TOKENS = SUM_VECTORS * LANES, SHORT_MOST = 2047 };

/* The nearest integer to a value below 2^22, in the low bits of a word. */
INLINE word_vector round_to_bits(vector value) {
    return (word_vector)(value + 0x1.8p23F);
}

INLINE word_vector round_to_pair(vector low, vector high) {
    return (round_to_bits(low) & 0xffff) | round_to_bits(high) << 16;
}

INLINE void store_words(uint32_t *to, word_vector words) {
    memcpy(to, &words, sizeof words);
}

INLINE vector negative_size(vector value) {
    return (vector)((word_vector)value | 0x80000000);
}

INLINE vector as_floats(int_vector sums) {
    return __builtin_convertvector(sums, vector);
}

/* ---- Products ---- */

/* A word of `a` holds four signed bytes or two shorts; one of `b`, unsigned bytes or shorts. */
typedef struct word_product {
    bool bytes;
    size_t depth; /* In words. */
    const void *a;
    size_t a_row_step, a_depth_step; /* In bytes. */
    const uint32_t *b;
    size_t b_stride;
} word_product;

INLINE void add_word_tile(word_product p, size_t vectors, int_vector sums[SUM_ROWS][SUM_VECTORS]) {
    const char *a = p.a;
    for (size_t k = 0; k < p.depth; k++, a += p.a_depth_step, p.b += p.b_stride) {
        UNROLL for (size_t i = 0; i < SUM_ROWS; i++) {
            int32_t word;
            memcpy(&word, a + i * p.a_row_step, sizeof word);
            UNROLL for (size_t j = 0; j < vectors; j++) {
                int_vector b;
                memcpy(&b, p.b + j * LANES, sizeof b);
                sums[i][j] = p.bytes ? dot_bytes(sums[i][j], b, word + (int_vector){0})
                                     : dot_shorts(sums[i][j], b, word + (int_vector){0});
            }
        }
    }
}

/* ---- Dense layers ---- */

/* The fast Walsh-Hadamard transform, for floats or vectors. It multiplies lengths by 4. */
#define TURN(values)                                                                               \
    UNROLL for (size_t gap = 1; gap < LP_TURN; gap *= 2) {                                         \
        UNROLL for (size_t low = 0; low < LP_TURN; low++) {                                        \
            if (!(low & gap)) {                                                                    \
                const __auto_type other = (values)[low + gap];                                     \
                (values)[low + gap] = (values)[low] - other;                                       \
                (values)[low] += other;                                                            \
            }                                                                                      \
        }                                                                                          \
    }

static void set_weights(lp_dense *dense, size_t output, float *weights) {
    const size_t inputs = dense->inputs;
    for (float *group = weights; group < weights + inputs; group += LP_TURN)
        TURN(group)
    vector lowest = splat(-1e-30F), zero = {0};
    for (size_t k = 0; k < inputs; k += LANES) {
        lowest = lesser(lowest, negative_size(load(weights + k)));
        zero += 0 * load(weights + k);
    }
    const float step = -least_lane(lowest) / LP_WEIGHT_MOST;
    int8_t *to = dense->weights + (output - output % LP_BAND) * inputs + output % LP_BAND * 4;
    word_vector totals = {0};
    for (size_t k = 0; k < inputs; k += LANES) {
        typedef uint8_t byte_vector __attribute__((vector_size(LANES)));
        const word_vector whole = round_to_bits(load(weights + k) / step) - round_to_bits(splat(0));
        const byte_vector bytes = __builtin_convertvector(whole, byte_vector);
        UNROLL for (size_t i = 0; i < LANES; i += 4) {
            memcpy(to + (k + i) * LP_BAND, (const char *)&bytes + i, 4);
        }
        totals += whole;
    }
    uint32_t offset = 0;
    for (size_t i = 0; i < LANES; i++)
        offset -= 128 * totals[i];
    dense->offsets[output] = (int32_t)offset;
    dense->scales[output] = step / LP_TURN + sum_lanes(zero);
}

static void normalize(const lp_norm *norm, size_t channels, lp_panel in, lp_panel out) {
    enum { VECTORS = LP_TOKENS / LANES };
    vector means[VECTORS] = {0}, factors[VECTORS] = {0};
    for (size_t c = 0; c < channels; c++) {
        UNROLL for (size_t j = 0; j < VECTORS; j++) {
            means[j] += load(in.values + c * in.stride + j * LANES) * (1 / (float)channels);
        }
    }
    for (size_t c = 0; c < channels; c++) {
        UNROLL for (size_t j = 0; j < VECTORS; j++) {
            const vector gap = load(in.values + c * in.stride + j * LANES) - means[j];
            factors[j] += gap * gap;
        }
    }
    for (size_t j = 0; j < VECTORS; j++)
        factors[j] = 1 / root(factors[j] / (float)channels + norm->epsilon);
    for (size_t c = 0; c < channels; c++) {
        const float gain = norm->gains[c], shift = norm->shifts[c];
        UNROLL for (size_t j = 0; j < VECTORS; j++) {
            const vector gap = load(in.values + c * in.stride + j * LANES) - means[j];
            store(out.values + c * out.stride + j * LANES, gap * factors[j] * gain + shift);
        }
    }
}

static void quantize(size_t channels, lp_panel in, lp_panel room, lp_byte_panel *out) {
    for (size_t t = 0; t < LP_TOKENS; t += LANES)
        store(out->scales + t, splat(1e-30F));
    for (size_t c = 0; c < channels; c += LP_TURN)
        for (size_t t = 0; t < LP_TOKENS; t += LANES) {
            vector group[LP_TURN], lowest[2] = {0};
            UNROLL for (size_t i = 0; i < LP_TURN; i++) {
                group[i] = load(in.values + (c + i) * in.stride + t);
            }
            TURN(group)
            UNROLL for (size_t i = 0; i < LP_TURN; i++) {
                store(room.values + (c + i) * room.stride + t, group[i]);
                lowest[i % 2] = lesser(lowest[i % 2], negative_size(group[i]));
            }
            const vector step = lesser(lowest[0], lowest[1]) * (1.0F / INT8_MAX);
            store(out->scales + t, -lesser(step, -load(out->scales + t)));
        }
    vector factors[LP_TOKENS / LANES];
    for (size_t t = 0; t < LP_TOKENS; t += LANES)
        factors[t / LANES] = 1 / load(out->scales + t);
    for (size_t c = 0; c < channels; c += 4) {
        UNROLL for (size_t t = 0; t < LP_TOKENS; t += LANES) {
            word_vector words = {0};
            UNROLL for (size_t i = 0; i < 4; i++) {
                const vector value = load(room.values + (c + i) * room.stride + t);
                words |= (round_to_bits(value * factors[t / LANES]) & 0xff) << 8 * i;
            }
            store_words(out->words + c / 4 * LP_TOKENS + t, words ^ 0x80808080);
        }
    }
}

/* x times the normal distribution, which is a minimax polynomial between -3.5 and 3.5. The result
 * is within 0.0009 of the true one, well below the step that it is then rounded to. */
INLINE vector gelu(vector x) {
    static const float terms[] = {2.8204253e-5F, -6.26079141e-4F, 7.80482385e-3F, -6.20643809e-2F,
                                  0.395600775F};
    const vector inside = -lesser(-lesser(x, splat(3.5F)), splat(3.5F)), square = inside * inside;
    vector series = splat(-5.36119906e-7F);
    UNROLL for (size_t i = 0; i < sizeof terms / sizeof *terms; i++) {
        series = series * square + terms[i];
    }
    return x * (series * inside + 0.5F);
}

INLINE void dense_tile(const lp_dense *d, const lp_byte_panel *in, lp_finish finish, lp_panel out,
                       size_t row, size_t token) {
    int_vector sums[SUM_ROWS][SUM_VECTORS];
    UNROLL for (size_t i = 0; i < SUM_ROWS; i++) {
        UNROLL for (size_t j = 0; j < SUM_VECTORS; j++) {
            sums[i][j] = d->offsets[row + i] + (int_vector){0};
        }
    }
    const int8_t *weights = d->weights + (row - row % LP_BAND) * d->inputs + row % LP_BAND * 4;
    add_word_tile((word_product){.bytes = true,
                                 .depth = d->inputs / 4,
                                 .a = weights,
                                 .a_row_step = 4,
                                 .a_depth_step = 4 * LP_BAND,
                                 .b = in->words + token,
                                 .b_stride = LP_TOKENS},
                  SUM_VECTORS, sums);
    UNROLL for (size_t i = 0; i < SUM_ROWS; i++) {
        const float scale = d->scales[row + i], bias = d->biases[row + i];
        UNROLL for (size_t j = 0; j < SUM_VECTORS; j++) {
            float *to = out.values + (row + i) * out.stride + token + j * LANES;
            const vector value =
                as_floats(sums[i][j]) * load(in->scales + token + j * LANES) * scale + bias;
            store(to, finish == LP_ADD     ? load(to) + value
                      : finish == LP_STORE ? value
                                           : gelu(value));
        }
    }
}

INLINE void dense_tiles(const lp_dense *d, const lp_byte_panel *in, lp_finish finish,
                        lp_panel out) {
    for (size_t row = 0; row < d->outputs; row += SUM_ROWS)
        for (size_t token = 0; token < LP_TOKENS; token += SUM_TOKENS)
            dense_tile(d, in, finish, out, row, token);
}

static void dense(const lp_dense *d, const lp_byte_panel *in, lp_finish finish, lp_panel out) {
    if (finish == LP_STORE)
        dense_tiles(d, in, LP_STORE, out);
    else if (finish == LP_STORE_GELU)
        dense_tiles(d, in, LP_STORE_GELU, out);
    else
        dense_tiles(d, in, LP_ADD, out);
}

/* ---- Attention ---- */

/* Stores the scales that bring these tokens' channels to shorts, and returns their inverses. */
INLINE vector scale_to_shorts(lp_panel in, size_t channels, float *scales) {
    vector lowest[2] = {splat(-1e-15F), splat(-1e-15F)};
    for (size_t c = 0; c < channels; c += 2) {
        lowest[0] = lesser(lowest[0], negative_size(load(in.values + c * in.stride)));
        lowest[1] = lesser(lowest[1], negative_size(load(in.values + (c + 1) * in.stride)));
    }
    const vector step = lesser(lowest[0], lowest[1]) * (-1.0F / SHORT_MOST);
    store(scales, step);
    return 1 / step;
}

INLINE void fill_pairs(const lp_head *head, lp_panel in, uint32_t *words, float *scales) {
    const vector factor = scale_to_shorts(in, head->channels, scales);
    for (size_t c = 0; c < head->channels; c += 2)
        store_words(words + c / 2 * head->stride,
                    round_to_pair(load(in.values + c * in.stride) * factor,
                                  load(in.values + (c + 1) * in.stride) * factor));
}

static void fill_head(const lp_head *head, size_t first, const lp_panel parts[3]) {
    for (size_t t = 0; t < LP_TOKENS; t += LANES) {
        const size_t at = first + t;
        const lp_panel queries = {parts[0].values + t, parts[0].stride},
                       keys = {parts[1].values + t, parts[1].stride},
                       values = {parts[2].values + t, parts[2].stride};
        fill_pairs(head, queries, head->queries + at, head->query_scales + at);
        fill_pairs(head, keys, head->keys + at, head->key_scales + at);
        const vector factor = scale_to_shorts(values, head->channels, head->value_scales + at);
        for (size_t c = 0; c < head->channels; c++) {
            const short_vector shorts = __builtin_convertvector(
                round_to_bits(load(values.values + c * values.stride) * factor), short_vector);
            memcpy(head->values + c * head->stride + at, &shorts, sizeof shorts);
        }
    }
}

/* 2^x to 1 part in 10,000, for x of at most 0. */
INLINE vector power_of_two(vector x) {
    x = -lesser(-x, splat(40));
    const word_vector bits = round_to_bits(x);
    const vector r = x - ((vector)bits - 0x1.8p23F);
    const vector series = 1 + r * (0.693282872F + r * (0.242210986F + r * 0.0550091704F));
    return (vector)((word_vector)series + (bits << 23));
}

/* Leaves the scores negated and without the queries' scales, and the least of them in `lowest`. */
INLINE void score_keys(const lp_head *head, const lp_attention *a, size_t query, size_t vectors,
                       vector lowest[SUM_VECTORS]) {
    const size_t count = a->count;
    const float *scales = head->key_scales + a->first;
    float *scores = a->scores;
    for (size_t key = 0; key < count; key += SUM_ROWS) {
        int_vector sums[SUM_ROWS][SUM_VECTORS] = {0};
        add_word_tile((word_product){.depth = head->channels / 2,
                                     .a = head->keys + a->first + key,
                                     .a_row_step = 4,
                                     .a_depth_step = 4 * head->stride,
                                     .b = head->queries + query,
                                     .b_stride = head->stride},
                      vectors, sums);
        UNROLL for (size_t i = 0; i < SUM_ROWS; i++) {
            UNROLL for (size_t j = 0; j < vectors; j++) {
                const vector score =
                    key + i < count ? as_floats(sums[i][j]) * -scales[key + i] : lowest[j];
                store(scores + (key + i) * SUM_TOKENS + j * LANES, score);
                lowest[j] = lesser(lowest[j], score);
            }
        }
    }
}

/* A key's share is multiplied by its value's scale and by `gain`, and then rounded. */
INLINE void attend_tile(const lp_head *head, const lp_attention *a, size_t query, size_t vectors,
                        float gain) {
    vector lowest[SUM_VECTORS], scales[SUM_VECTORS], totals[SUM_VECTORS] = {0};
    UNROLL for (size_t j = 0; j < vectors; j++) {
        lowest[j] = splat(INFINITY);
        scales[j] = load(head->query_scales + query + j * LANES);
    }
    score_keys(head, a, query, vectors, lowest);
    const size_t count = a->count;
    const float *value_scales = head->value_scales + a->first, *scores = a->scores;
    uint32_t *pairs = a->pairs;
    for (size_t key = 0; key < count; key += 2) {
        const float counts = key + 1 < count ? 1 : 0, first = value_scales[key] * gain;
        const float second = key + 1 < count ? value_scales[key + 1] * gain : 0;
        UNROLL for (size_t j = 0; j < vectors; j++) {
            const float *score = scores + key * SUM_TOKENS + j * LANES;
            const vector low = power_of_two((lowest[j] - load(score)) * scales[j]);
            const vector high = power_of_two((lowest[j] - load(score + SUM_TOKENS)) * scales[j]);
            totals[j] += low + high * counts;
            store_words(pairs + key / 2 * SUM_TOKENS + j * LANES,
                        round_to_pair(low * first, high * second));
        }
    }
    UNROLL for (size_t j = 0; j < vectors; j++) {
        totals[j] = 1 / (totals[j] * gain);
    }
    for (size_t c = 0; c < head->channels; c += SUM_ROWS) {
        int_vector sums[SUM_ROWS][SUM_VECTORS] = {0};
        add_word_tile((word_product){.depth = (count + 1) / 2,
                                     .a = head->values + c * head->stride + a->first,
                                     .a_row_step = 2 * head->stride,
                                     .a_depth_step = 4,
                                     .b = pairs,
                                     .b_stride = SUM_TOKENS},
                      vectors, sums);
        UNROLL for (size_t i = 0; i < SUM_ROWS; i++) {
            UNROLL for (size_t j = 0; j < vectors; j++) {
                store(a->out + (c + i) * head->stride + query + j * LANES,
                      as_floats(sums[i][j]) * totals[j]);
            }
        }
    }
}

static void attend(const lp_head *head, const lp_attention *a) {
    float largest = 0;
    for (size_t key = a->first; key < a->first + a->count; key++)
        largest = head->value_scales[key] > largest ? head->value_scales[key] : largest;
    const float room = 2e9F / SHORT_MOST / (float)a->count; /* Before a sum could overflow. */
    const float gain = (room < 32000 ? room : 32000) / largest;
    size_t done = 0;
    for (; done + SUM_TOKENS - LANES < a->queries; done += SUM_TOKENS)
        attend_tile(head, a, a->first + done, SUM_VECTORS, gain);
    if (SUM_VECTORS > 2 && done + LANES < a->queries)
        attend_tile(head, a, a->first + done, 2, gain);
    else if (done < a->queries)
        attend_tile(head, a, a->first + done, 1, gain);
}

static const lp_encoder_kernels encoder_kernels = {.set_weights = set_weights,
                                                   .normalize = normalize,
                                                   .quantize = quantize,
                                                   .dense = dense,
                                                   .fill_head = fill_head,
                                                   .attend = attend};
