/* The compiler's portable vectors, LANES floats wide. The including file defines LANES. */
#pragma once

#include "kernels/kernels.h"

#include <string.h>

/* Inlined where a loop count is a constant, so that its accumulators become registers. */
#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("GCC unroll 16")

typedef float vector __attribute__((vector_size(LANES * sizeof(float))));
typedef int32_t int_vector __attribute__((vector_size(LANES * sizeof(int32_t))));
typedef float quad __attribute__((vector_size(4 * sizeof(float))));

INLINE vector load(const float *from) {
    vector value;
    memcpy(&value, from, sizeof value);
    return value;
}

INLINE void store(float *to, vector value) {
    memcpy(to, &value, sizeof value);
}

INLINE vector splat(float value) {
    return value - (vector){0};
}

INLINE quad fold(vector value) {
    quad parts[LANES / 4];
    memcpy(parts, &value, sizeof value);
    UNROLL for (int i = 1; i < LANES / 4; i++) {
        parts[0] += parts[i];
    }
    return parts[0];
}

INLINE float sum_lanes(vector value) {
    const quad part = fold(value);
    return (part[0] + part[2]) + (part[1] + part[3]);
}

/* sum_lanes of four vectors, for the price of about two. */
INLINE quad sum_four(const vector values[4]) {
    const quad a = fold(values[0]), b = fold(values[1]), c = fold(values[2]), d = fold(values[3]);
    const quad ab = (quad){a[0], b[0], a[1], b[1]} + (quad){a[2], b[2], a[3], b[3]};
    const quad cd = (quad){c[0], d[0], c[1], d[1]} + (quad){c[2], d[2], c[3], d[3]};
    return (quad){ab[0], ab[1], cd[0], cd[1]} + (quad){ab[2], ab[3], cd[2], cd[3]};
}
