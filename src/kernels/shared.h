/* The kernels that every instruction set shares. Its file includes this one after defining:
 *
 *     vector lesser(vector a, vector b)              the smaller of each pair of lanes
 *     vector root(vector a)                          the square root of each lane
 *     float least_lane(vector a)
 *     unsigned lanes_at_most(vector a, vector b)     a bit for each lane where a <= b
 *     vector widen(const uint8_t *bytes)             LANES bytes as floats
 *     int64_t byte_distance(a, b, count)             the squared distance of two rows of bytes
 *     int_vector dot_bytes(sums, a, b)               adds to each lane the products of a's four
 *                                                    unsigned bytes and b's, from -64 to 64
 *     int_vector dot_shorts(sums, a, b)              the same for two signed halves
 */
#pragma once

#include "kernels/describe_pool.h"
#include "kernels/encoder_shared.h"
#include "kernels/toolbox_shared.h"
#include "kernels/vector.h"

/* Six rows by two vectors fill 12 of the 16 registers that AVX2 has. */
enum { TILE_ROWS = 6, TILE_VECTORS = 2, DOT_ROWS = 3, DOT_COLUMNS = 4 };

INLINE void multiply_tile(const lp_product *p, size_t row, size_t column, size_t rows,
                          size_t vectors) {
    const float *a = p->a + row * p->a_stride, *b = p->b + column;
    float *c = p->c + row * p->c_stride + column;
    const size_t a_stride = p->a_stride, b_stride = p->b_stride, c_stride = p->c_stride;
    const bool accumulate = p->accumulate;
    vector sums[TILE_ROWS][TILE_VECTORS] = {0};
    for (size_t k = 0; k < p->depth; k++, b += b_stride) {
        UNROLL for (size_t i = 0; i < rows; i++) {
            UNROLL for (size_t j = 0; j < vectors; j++) {
                sums[i][j] += a[i * a_stride + k] * load(b + j * LANES);
            }
        }
    }
    UNROLL for (size_t i = 0; i < rows; i++) {
        UNROLL for (size_t j = 0; j < vectors; j++) {
            float *to = c + i * c_stride + j * LANES;
            store(to, accumulate ? load(to) + sums[i][j] : sums[i][j]);
        }
    }
}

INLINE void multiply_strip(const lp_product *p, size_t column, size_t vectors) {
    size_t row = 0;
    for (; row + TILE_ROWS <= p->rows; row += TILE_ROWS)
        multiply_tile(p, row, column, TILE_ROWS, vectors);
    UNROLL for (size_t rest = 1; rest < TILE_ROWS; rest++) {
        if (p->rows - row == rest)
            multiply_tile(p, row, column, rest, vectors);
    }
}

static void multiply(const lp_product *p) {
    const size_t strip = (size_t)TILE_VECTORS * LANES;
    size_t column = 0;
    for (; column + strip <= p->columns; column += strip)
        multiply_strip(p, column, TILE_VECTORS);
    if (strip > LP_PAD && column < p->columns)
        multiply_strip(p, column, 1);
}

INLINE void dots_tile(const lp_product *p, size_t row, size_t column, size_t rows) {
    const float *a = p->a + row * p->a_stride, *b = p->b + column * p->b_stride;
    vector sums[DOT_ROWS][DOT_COLUMNS] = {0};
    for (size_t k = 0; k < p->depth; k += LANES) {
        UNROLL for (size_t j = 0; j < DOT_COLUMNS; j++) {
            UNROLL for (size_t i = 0; i < rows; i++) {
                sums[i][j] += load(a + i * p->a_stride + k) * load(b + j * p->b_stride + k);
            }
        }
    }
    UNROLL for (size_t i = 0; i < rows; i++) {
        const quad totals = sum_four(sums[i]);
        memcpy(p->c + (row + i) * p->c_stride + column, &totals, sizeof totals);
    }
}

static void dots(const lp_product *p) {
    for (size_t column = 0; column < p->columns; column += DOT_COLUMNS) {
        size_t row = 0;
        for (; row + DOT_ROWS <= p->rows; row += DOT_ROWS)
            dots_tile(p, row, column, DOT_ROWS);
        UNROLL for (size_t rest = 1; rest < DOT_ROWS; rest++) {
            if (p->rows - row == rest)
                dots_tile(p, row, column, rest);
        }
    }
}

enum { BLEND_VECTORS = 8 };

INLINE void blend_strip(const size_t *starts, size_t count, const int32_t *index,
                        const float *weights, const float *values, size_t columns, float *out,
                        size_t vectors) {
    for (size_t i = 0; i < count; i++, out += columns) {
        vector sums[BLEND_VECTORS] = {0};
        for (size_t e = starts[i]; e < starts[i + 1]; e++) {
            UNROLL for (size_t j = 0; j < vectors; j++) {
                sums[j] += weights[e] * load(values + (size_t)index[e] * columns + j * LANES);
            }
        }
        UNROLL for (size_t j = 0; j < vectors; j++) {
            store(out + j * LANES, sums[j]);
        }
    }
}

static void blend(const size_t *starts, size_t count, const int32_t *index, const float *weights,
                  const float *values, size_t columns, float *out) {
    for (size_t first = 0; first < columns; first += BLEND_VECTORS * LANES) {
        const size_t left = (columns - first) / LANES;
        UNROLL for (size_t vectors = 1; vectors <= BLEND_VECTORS; vectors++) {
            if (vectors == (left < BLEND_VECTORS ? left : BLEND_VECTORS))
                blend_strip(starts, count, index, weights, values + first, columns, out + first,
                            vectors);
        }
    }
}

INLINE float distance(const float *a, const float *b, size_t count) {
    const size_t chains = 4; /* Enough to hide the latency of a multiply-add. */
    float total = 0;
    size_t k = 0;
    if (count >= LANES) {
        vector sums[4] = {0};
        for (; k + chains * LANES <= count; k += chains * LANES) {
            UNROLL for (size_t j = 0; j < chains; j++) {
                const vector gap = load(a + k + j * LANES) - load(b + k + j * LANES);
                sums[j] += gap * gap;
            }
        }
        for (; k + LANES <= count; k += LANES) {
            const vector gap = load(a + k) - load(b + k);
            sums[0] += gap * gap;
        }
        total = sum_lanes((sums[0] + sums[1]) + (sums[2] + sums[3]));
    }
    for (; k < count; k++)
        total += (a[k] - b[k]) * (a[k] - b[k]);
    return total;
}

static void distances(const float *x, const float *matrix, size_t columns, const int32_t *index,
                      size_t count, float *squared) {
    for (size_t i = 0; i < count; i++)
        squared[i] = distance(x, matrix + (size_t)index[i] * columns, columns);
}

static void byte_distances(const uint8_t *x, const uint8_t *matrix, size_t columns,
                           const int32_t *index, size_t count, float *squared) {
    for (size_t i = 0; i < count; i++)
        squared[i] = (float)byte_distance(x, matrix + (size_t)index[i] * columns, columns);
}

static void subtract(const float *restrict values, const float *restrict centre, size_t count,
                     float *restrict out) {
    for (size_t k = 0; count < LANES && k < count; k++)
        out[k] = centre ? values[k] - centre[k] : values[k];
    /* The last vector overlaps the one before it. */
    for (size_t next = 0; count >= LANES && next < count; next += LANES) {
        const size_t k = next + LANES <= count ? next : count - LANES;
        store(out + k, centre ? load(values + k) - load(centre + k) : load(values + k));
    }
}

static void subtract_bytes(const uint8_t *restrict values, const float *restrict centre,
                           size_t count, float *restrict out) {
    size_t k = 0;
    for (; k + LANES <= count; k += LANES)
        store(out + k, centre ? widen(values + k) - load(centre + k) : widen(values + k));
    for (; k < count; k++)
        out[k] = (float)values[k] - (centre ? centre[k] : 0);
}

static void add_scaled(const float *values, size_t count, double factor, double *sums) {
#pragma omp simd
    for (size_t k = 0; k < count; k++)
        sums[k] += factor * values[k];
}

static void add_powers(const float *values, size_t count, double *sums, double *squares) {
#pragma omp simd
    for (size_t k = 0; k < count; k++) {
        const double value = values[k];
        sums[k] += value;
        squares[k] += value * value;
    }
}

static float least(const float *values, size_t count) {
    vector lowest = load(values);
    for (size_t k = LANES; k < count; k += LANES)
        lowest = lesser(lowest, load(values + k));
    return least_lane(lowest);
}

static size_t at_most(const float *values, size_t count, float limit, int32_t *found) {
    size_t total = 0;
    /* Gathering 64 verdicts before looking at any keeps the branches predictable. */
    for (size_t first = 0; first < count; first += 64) {
        uint64_t bits = 0;
        for (size_t k = 0; k < 64 && first + k < count; k += LANES)
            bits |= (uint64_t)lanes_at_most(load(values + first + k), splat(limit)) << k;
        for (; bits; bits &= bits - 1)
            found[total++] = (int32_t)first + __builtin_ctzll(bits);
    }
    return total;
}

/* exp(x) = 2^n exp(r) with |r| <= ln(2) / 2, where six Taylor terms reach float precision. */
static void exponentiate(float *values, size_t count) {
    const float log2_e = 1.44269504F, ln2_high = 0.693359375F, ln2_low = -2.12194440e-4F;
    for (size_t k = 0; k < count; k += LANES) {
        const vector x = -lesser(-load(values + k), splat(60));
        const int_vector n = __builtin_convertvector(x * log2_e - 0.5F, int_vector);
        const vector whole = __builtin_convertvector(n, vector);
        const vector r = x - whole * ln2_high - whole * ln2_low;
        vector series = splat(1);
        UNROLL for (int term = 6; term > 0; term--) {
            series = 1 + series * (r * (1 / (float)term));
        }
        store(values + k, series * (vector)((n + 127) << 23));
    }
}

#define KERNELS(set_name)                                                                          \
    {                                                                                              \
        .name = (set_name), .toolbox = &toolbox_kernels, .encoder = &encoder_kernels,              \
        .multiply = multiply, .dots = dots, .blend = blend, .describe = describe,                  \
        .distances = distances, .byte_distances = byte_distances, .subtract = subtract,            \
        .subtract_bytes = subtract_bytes, .add_scaled = add_scaled, .add_powers = add_powers,      \
        .least = least, .at_most = at_most, .exponentiate = exponentiate                           \
    }
