/* Any processor: no intrinsics, and vectors that the compiler maps to what there is. */
#define LANES 4
#include "kernels/vector.h"

#include <math.h>

INLINE vector lesser(vector a, vector b) {
    const int_vector first = a < b;
    return (vector)((first & (int_vector)a) | (~first & (int_vector)b));
}

INLINE vector root(vector a) {
    return (vector){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])};
}

INLINE float least_lane(vector a) {
    const vector two = lesser(a, (vector){a[2], a[3], a[2], a[3]});
    return two[1] < two[0] ? two[1] : two[0];
}

INLINE unsigned lanes_at_most(vector a, vector b) {
    const int_vector bits = (a <= b) & (int_vector){1, 2, 4, 8};
    return (unsigned)(bits[0] | bits[1] | bits[2] | bits[3]);
}

INLINE vector widen(const uint8_t *bytes) {
    return __builtin_convertvector(((int_vector){bytes[0], bytes[1], bytes[2], bytes[3]}), vector);
}

INLINE int64_t byte_distance(const uint8_t *a, const uint8_t *b, size_t count) {
    enum { SPAN = 1 << 15 }; /* Columns whose squares fit 31 bits. */
    int64_t total = 0;
    for (size_t first = 0; first < count; first += SPAN) {
        const size_t end = count - first < SPAN ? count : first + SPAN;
        int32_t sum = 0;
        for (size_t k = first; k < end; k++) {
            const int16_t gap = (int16_t)(a[k] - b[k]);
            sum += gap * gap;
        }
        total += sum;
    }
    return total;
}

typedef uint32_t unsigned_words __attribute__((vector_size(sizeof(int_vector))));
typedef uint16_t unsigned_halves __attribute__((vector_size(sizeof(int_vector))));
typedef int16_t halves __attribute__((vector_size(sizeof(int_vector))));

INLINE int_vector low_halves(int_vector a) {
    return (int_vector)((unsigned_words)a << 16) >> 16;
}

INLINE int_vector dot_shorts(int_vector sums, int_vector a, int_vector b) {
    return sums + low_halves(a) * low_halves(b) + (a >> 16) * (b >> 16);
}

INLINE int_vector dot_bytes(int_vector sums, int_vector a, int_vector b) {
    const halves low = ((halves)a & 0xff) * ((halves)((unsigned_halves)b << 8) >> 8);
    const int_vector pairs =
        (int_vector)(low + (halves)((unsigned_halves)a >> 8) * ((halves)b >> 8));
    return sums + low_halves(pairs) + (pairs >> 16);
}

#include "kernels/shared.h"

const lp_kernels lp_kernels_plain = KERNELS("plain");
