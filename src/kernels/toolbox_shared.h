/* The kernels of toolbox.h. shared.h includes this file, and says what it may use. */
#pragma once

#include "kernels/toolbox.h"
#include "kernels/vector.h"

#include <math.h>

enum { PANEL_VECTORS = LP_PANEL / LANES, PANEL_ROWS = LANES * LANES / 32 + (LANES < 8) };

INLINE void sum_differences(const float *a, size_t stride, size_t rows, const float *panel,
                            size_t depth, vector sums[][PANEL_VECTORS]) {
    UNROLL for (size_t i = 0; i < rows * PANEL_VECTORS; i++) {
        sums[i / PANEL_VECTORS][i % PANEL_VECTORS] = splat(0);
    }
    for (size_t k = 0; k < depth; k++, panel += LP_PANEL) {
        UNROLL for (size_t i = 0; i < rows; i++) {
            UNROLL for (size_t j = 0; j < PANEL_VECTORS; j++) {
                const vector gap = load(panel + j * LANES) - a[i * stride + k];
                sums[i][j] += gap * gap;
            }
        }
    }
}

INLINE void differences_tile(const lp_product *p, size_t row, const float *b, float *c,
                             size_t rows) {
    vector sums[PANEL_ROWS][PANEL_VECTORS];
    sum_differences(p->a + row * p->a_stride, p->a_stride, rows, b, p->depth, sums);
    UNROLL for (size_t i = 0; i < rows; i++) {
        UNROLL for (size_t j = 0; j < PANEL_VECTORS; j++) {
            store(c + (row + i) * p->c_stride + j * LANES, sums[i][j]);
        }
    }
}

typedef void panel_tile(const lp_product *p, size_t row, const float *b, float *c, size_t rows);

INLINE void each_panel_tile(const lp_product *product, panel_tile *tile) {
    const lp_product p = *product;
    for (size_t column = 0; column < p.columns; column += LP_PANEL) {
        const float *b = p.b + column / LP_PANEL * p.b_stride;
        size_t row = 0;
        for (; row + PANEL_ROWS <= p.rows; row += PANEL_ROWS)
            tile(&p, row, b, p.c + column, PANEL_ROWS);
        for (; row < p.rows; row++)
            tile(&p, row, b, p.c + column, 1);
    }
}

static void differences(const lp_product *p) {
    each_panel_tile(p, differences_tile);
}

#ifdef __AVX512VNNI__
INLINE __m512i repeat_word(const float *from) {
    int32_t word;
    memcpy(&word, from, sizeof word);
    return _mm512_set1_epi32(word);
}

INLINE void byte_squares_tile(const lp_product *p, size_t row, const float *b, float *c,
                              size_t rows) {
    const float *a = p->a + row * p->a_stride;
    const size_t a_stride = p->a_stride, c_stride = p->c_stride, depth = p->depth;
    int_vector sums[PANEL_ROWS][PANEL_VECTORS] = {0};
    for (size_t k = 0; k < depth; k++, b += LP_PANEL) {
        UNROLL for (size_t i = 0; i < rows; i++) {
            UNROLL for (size_t j = 0; j < PANEL_VECTORS; j++) {
                sums[i][j] = (int_vector)_mm512_dpbusd_epi32((__m512i)sums[i][j],
                                                             repeat_word(a + i * a_stride + k),
                                                             _mm512_loadu_si512(b + j * LANES));
            }
        }
    }
    UNROLL for (size_t i = 0; i < rows; i++) {
        UNROLL for (size_t j = 0; j < PANEL_VECTORS; j++) {
            const __m512i norms = _mm512_loadu_si512(b + j * LANES);
            const __m512i both = _mm512_add_epi32(norms, repeat_word(a + i * a_stride + depth));
            const __m512i total = _mm512_sub_epi32(both, _mm512_slli_epi32((__m512i)sums[i][j], 1));
            const __mmask16 real = _mm512_cmpge_epi32_mask(norms, _mm512_setzero_si512());
            store(c + (row + i) * c_stride + j * LANES,
                  _mm512_mask_cvtepi32_ps(splat(INFINITY), real, total));
        }
    }
}

static void byte_squares(const lp_product *p) {
    each_panel_tile(p, byte_squares_tile);
}
#define BYTE_SQUARES byte_squares
#else
#define BYTE_SQUARES NULL
#endif

INLINE int_vector choose_lanes(int_vector mask, int_vector a, int_vector b) {
    return (mask & a) | (~mask & b);
}

typedef struct nearest_so_far {
    vector least[PANEL_VECTORS];
    int_vector best[PANEL_VECTORS];
} nearest_so_far;

INLINE void try_centres(const float *panel, size_t columns, const float *centres, size_t first,
                        size_t count, nearest_so_far *found) {
    vector sums[PANEL_ROWS][PANEL_VECTORS];
    sum_differences(centres + first * columns, columns, count, panel, columns, sums);
    UNROLL for (size_t i = 0; i < count; i++) {
        UNROLL for (size_t j = 0; j < PANEL_VECTORS; j++) {
            const int_vector nearer = sums[i][j] < found->least[j];
            found->best[j] =
                choose_lanes(nearer, (int32_t)(first + i) - (int_vector){0}, found->best[j]);
            found->least[j] = lesser(sums[i][j], found->least[j]);
        }
    }
}

static void nearest_centres(const float *panel, size_t columns, const float *centres, size_t count,
                            int32_t *nearest, float *squared) {
    const size_t step = (PANEL_ROWS + 1) / 2;
    nearest_so_far found = {0};
    UNROLL for (size_t j = 0; j < PANEL_VECTORS; j++) {
        found.least[j] = splat(INFINITY);
    }
    size_t first = 0;
    for (; first + step <= count; first += step)
        try_centres(panel, columns, centres, first, step, &found);
    for (; first < count; first++)
        try_centres(panel, columns, centres, first, 1, &found);
    memcpy(nearest, found.best, sizeof found.best);
    memcpy(squared, found.least, sizeof found.least);
}

/* Sinks a target through the ranks of a vector of queries; what it pushes out sinks on. */
INLINE void sink(float *squared, int32_t *index, size_t k, vector value, int32_t target) {
    int_vector number = target - (int_vector){0}, held;
    for (size_t at = 0; at < k * LP_PANEL; at += LP_PANEL) {
        const vector old = load(squared + at);
        memcpy(&held, index + at, sizeof held);
        /* Distances are in the order of their bits, where a lower number is worth one more. */
        const int_vector wins = (int_vector)value + ((number - held) >> 31) < (int_vector)old;
        const int_vector kept = choose_lanes(wins, number, held);
        store(squared + at, lesser(value, old));
        memcpy(index + at, &kept, sizeof kept);
        number ^= held ^ kept;
        value = (vector)((int_vector)value ^ (int_vector)old ^ (int_vector)lesser(value, old));
    }
}

static void offer_panel(const lp_shortlists *lists, const float *panel, const int32_t *index,
                        size_t count) {
    const lp_shortlists s = *lists;
    for (size_t lane = 0; lane < LP_PANEL; lane += LANES) {
        const vector reach = load(s.squared + (s.k - 1) * LP_PANEL + lane);
        vector squared[LP_PANEL];
        uint32_t near = 0;
        for (size_t first = 0; first < count; first += 8) {
            vector sums[8] = {0};
            for (size_t k = 0; k < s.columns; k++) {
                UNROLL for (size_t t = 0; t < 8; t++) {
                    const vector gap =
                        load(s.queries + k * LP_PANEL + lane) - panel[k * LP_PANEL + first + t];
                    sums[t] += gap * gap;
                }
            }
            UNROLL for (size_t t = 0; t < 8; t++) {
                squared[first + t] = sums[t];
                near |= (uint32_t)(lanes_at_most(sums[t], reach) != 0) << (first + t);
            }
        }
        for (near &= UINT32_MAX >> (LP_PANEL - count); near; near &= near - 1)
            sink(s.squared + lane, s.index + lane, s.k, squared[__builtin_ctz(near)],
                 index[__builtin_ctz(near)]);
    }
}

static bool box_in_reach(const lp_shortlists *lists, const float *low, const float *high) {
    unsigned beyond = (1U << LANES) - 1;
    UNROLL for (size_t lane = 0; lane < LP_PANEL; lane += LANES) {
        vector sum = {0};
        for (size_t k = 0; k < lists->columns; k++) {
            const vector value = load(lists->queries + k * LP_PANEL + lane);
            const vector gap = value - greater(lesser(value, splat(high[k])), splat(low[k]));
            sum += gap * gap;
        }
        /* Ties are looked at, but not among copies of the query: that would take quadratic time. */
        beyond &=
            lanes_at_most(load(lists->squared + (lists->k - 1) * LP_PANEL + lane), sum * 0.99999F);
    }
    return beyond != (1U << LANES) - 1;
}

static uint32_t panel_at_most(const float *values, float limit) {
    uint32_t bits = 0;
    UNROLL for (size_t j = 0; j < LP_PANEL; j += LANES) {
        bits |= lanes_at_most(load(values + j), splat(limit)) << j;
    }
    return bits;
}

static void sum_within(const float *panel, size_t columns, const float *squared, float limit,
                       const float *origin, double *sums) {
    for (size_t k = 0; k < columns; k++, panel += LP_PANEL) {
        vector total = {0};
        UNROLL for (size_t j = 0; j < LP_PANEL; j += LANES) {
            const vector gap = load(panel + j) - origin[k];
            total += (vector)((load(squared + j) <= limit) & (int_vector)gap);
        }
        sums[k] += sum_lanes(total);
    }
}

static void roots(float *values, size_t count) {
#pragma omp simd
    for (size_t k = 0; k < count; k++)
        values[k] = sqrtf(values[k]);
}

static lp_extent add_roots(const float *values, size_t count, float *sums) {
    vector sum = {0}, low = splat(INFINITY), high = {0};
    size_t k = 0;
    for (; k + LANES <= count; k += LANES) {
        const vector length = root(load(values + k));
        store(sums + k, load(sums + k) + length);
        sum += length;
        low = lesser(low, length);
        high = lesser(high, -length);
    }
    lp_extent extent = {.sum = sum_lanes(sum), .least = least_lane(low), .most = -least_lane(high)};
    for (; k < count; k++) {
        const float length = sqrtf(values[k]);
        sums[k] += length;
        extent = (lp_extent){.sum = extent.sum + length,
                             .least = length < extent.least ? length : extent.least,
                             .most = length > extent.most ? length : extent.most};
    }
    return extent;
}

static void divide(float *values, const float *shares, float share, size_t count) {
#pragma omp simd
    for (size_t k = 0; k < count; k++)
        values[k] /= shares[k] + share;
}

static float lower_values(float *values, const float *rivals, const float *floors, size_t count) {
    vector lowest = splat(INFINITY);
    for (size_t k = 0; k < count; k += LANES) {
        const vector value = greater(lesser(load(values + k), load(rivals + k)), load(floors + k));
        store(values + k, value);
        lowest = lesser(lowest, value);
    }
    return least_lane(lowest);
}

static double cap(float *values, const float *caps, size_t count) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t k = 0; k < count; k++) {
        values[k] = caps[k] < values[k] ? caps[k] : values[k];
        sum += values[k];
    }
    return sum;
}

static void raise_values(float *values, const float *others, size_t count) {
#pragma omp simd
    for (size_t k = 0; k < count; k++)
        values[k] = others[k] > values[k] ? others[k] : values[k];
}

static void mix(float *values, float a, const float *others, float b, float c, size_t count) {
#pragma omp simd
    for (size_t k = 0; k < count; k++)
        values[k] = a * values[k] + b * others[k] + c;
}

static void multiply_slices(const size_t *starts, size_t rows, const int32_t *index,
                            const float *weights, const float *values, size_t width, float *out) {
    for (size_t row = 0; row < rows; row += LP_SLICE, starts++)
        for (size_t column = 0; column < width; column += LANES) {
            vector sums[LP_SLICE] = {0};
            for (size_t at = starts[0]; at < starts[1]; at += LP_SLICE) {
                UNROLL for (size_t i = 0; i < LP_SLICE; i++) {
                    sums[i] +=
                        weights[at + i] * load(values + (size_t)index[at + i] * width + column);
                }
            }
            UNROLL for (size_t i = 0; i < LP_SLICE; i++) {
                if (row + i < rows)
                    store(out + (row + i) * width + column, sums[i]);
            }
        }
}

/* A strip of a batch is as many doubles as leave room in the registers. */
typedef double doubles __attribute__((vector_size(sizeof(vector)), aligned(8), may_alias));
enum { DOUBLE_LANES = LANES / 2, STRIP = 8, BATCH_VECTORS = LP_BATCH / DOUBLE_LANES };

INLINE double sum_doubles(doubles value) {
    UNROLL for (int half = DOUBLE_LANES / 2; half > 0; half /= 2) {
        UNROLL for (int lane = 0; lane < half; lane++) {
            value[lane] += value[lane + half];
        }
    }
    return value[0];
}

/* Centres column k. A diagonal needs each column only once, and so keeps none. */
INLINE const doubles *centre_column(const lp_component *c, const float *rows, size_t k) {
    double *restrict gaps = c->room + (c->diagonal ? 0 : k * LP_BATCH);
    const double centre = c->mean[k];
#pragma omp simd
    for (size_t i = 0; i < LP_BATCH; i++)
        gaps[i] = rows[k * LP_BATCH + i] - centre;
    return (const doubles *)gaps;
}

static void whiten_batch(const lp_component *component, const float *rows, double *squared) {
    const lp_component c = *component;
    doubles totals[BATCH_VECTORS] = {0};
    for (size_t i = 0; i < c.columns; i++) {
        const doubles *own = centre_column(&c, rows, i);
        const double *row = c.diagonal ? c.matrix : c.matrix + i * c.columns;
        UNROLL for (size_t first = 0; first < BATCH_VECTORS; first += STRIP) {
            doubles sums[STRIP];
            UNROLL for (size_t j = 0; j < STRIP; j++) {
                sums[j] = row[i] * own[first + j];
            }
            for (size_t k = c.diagonal ? i : 0; k < i; k++) {
                UNROLL for (size_t j = 0; j < STRIP; j++) {
                    sums[j] += row[k] * ((const doubles *)c.room)[k * BATCH_VECTORS + first + j];
                }
            }
            UNROLL for (size_t j = 0; j < STRIP; j++) {
                totals[first + j] += sums[j] * sums[j];
            }
        }
    }
    memcpy(squared, totals, sizeof totals);
}

static void exponentiate(float *values, size_t count);

/* log(2^n m) = n log(2) + 2 artanh((m - 1) / (m + 1)), with m between the roots of 1/2 and 2. */
INLINE vector logarithm(vector value) {
    const int_vector n = ((int_vector)value - (int_vector)splat(0.70710678F)) >> 23;
    const vector m = (vector)((int_vector)value - n * (1 << 23)), z = (m - 1) / (m + 1);
    vector series = {0};
    UNROLL for (int power = 9; power > 0; power -= 2) {
        series = series * z * z + 2 / (float)power;
    }
    return __builtin_convertvector(n, vector) * 0.69314718F + series * z;
}

static void share_batch(double *restrict squared, const double *restrict peaks, size_t components,
                        float *restrict shares, float *restrict densities) {
    double top[LP_BATCH];
    for (size_t i = 0; i < LP_BATCH; i++)
        top[i] = -INFINITY;
    for (size_t c = 0; c < components; c++)
#pragma omp simd
        for (size_t i = 0; i < LP_BATCH; i++) {
            const double value = squared[c * LP_BATCH + i] =
                peaks[c] - squared[c * LP_BATCH + i] / 2;
            top[i] = value > top[i] ? value : top[i];
        }
    for (size_t c = 0; c < components; c++)
#pragma omp simd
        for (size_t i = 0; i < LP_BATCH; i++)
            shares[c * LP_BATCH + i] = (float)(squared[c * LP_BATCH + i] - top[i]);
    exponentiate(shares, components * LP_BATCH);
    for (size_t i = 0; i < LP_BATCH; i += LANES) {
        vector total = {0};
        for (size_t c = 0; c < components; c++)
            total += load(shares + c * LP_BATCH + i);
        for (size_t c = 0; c < components; c++)
            store(shares + c * LP_BATCH + i, load(shares + c * LP_BATCH + i) * (1 / total));
        store(densities + i, logarithm(total));
    }
    for (size_t i = 0; i < LP_BATCH; i++)
        densities[i] = (float)(densities[i] + top[i]);
}

INLINE double dot_batch(const doubles *a, const doubles *b) {
    doubles sums[2] = {0};
    UNROLL for (size_t j = 0; j < BATCH_VECTORS; j++) {
        sums[j % 2] += a[j] * b[j];
    }
    return sum_doubles(sums[0] + sums[1]);
}

static double scatter_batch(const lp_component *component, const float *rows, const float *weights,
                            double *sums) {
    const lp_component c = *component;
    double wide[LP_BATCH], total = 0;
#pragma omp simd reduction(+ : total)
    for (size_t i = 0; i < LP_BATCH; i++) {
        wide[i] = weights[i];
        total += weights[i];
    }
    for (size_t i = 0; i < c.columns; i++) {
        const doubles *own = centre_column(&c, rows, i);
        double *row = c.diagonal ? c.matrix : c.matrix + i * c.columns;
        doubles weighted[BATCH_VECTORS];
        UNROLL for (size_t j = 0; j < BATCH_VECTORS; j++) {
            weighted[j] = ((const doubles *)wide)[j] * own[j];
        }
        sums[i] += dot_batch((const doubles *)wide, own);
        row[i] += dot_batch(weighted, own);
        for (size_t k = c.diagonal ? i : 0; k < i; k++)
            row[k] += dot_batch(weighted, (const doubles *)c.room + k * BATCH_VECTORS);
    }
    return total;
}

static const lp_toolbox_kernels toolbox_kernels = {.differences = differences,
                                                   .byte_squares = BYTE_SQUARES,
                                                   .nearest_centres = nearest_centres,
                                                   .offer_panel = offer_panel,
                                                   .box_in_reach = box_in_reach,
                                                   .multiply_slices = multiply_slices,
                                                   .panel_at_most = panel_at_most,
                                                   .sum_within = sum_within,
                                                   .roots = roots,
                                                   .add_roots = add_roots,
                                                   .divide = divide,
                                                   .lower = lower_values,
                                                   .cap = cap,
                                                   .raise = raise_values,
                                                   .mix = mix,
                                                   .whiten_batch = whiten_batch,
                                                   .share_batch = share_batch,
                                                   .scatter_batch = scatter_batch};
