/* AVX2 with FMA, and once more with the VNNI of processors that lack AVX-512. */
#define LANES 8
#include "kernels/vector.h"

#include <immintrin.h>

INLINE vector lesser(vector a, vector b) {
    return _mm256_min_ps(a, b);
}

INLINE vector root(vector a) {
    return _mm256_sqrt_ps(a);
}

INLINE float least_lane(vector a) {
    const __m128 four = _mm_min_ps(_mm256_castps256_ps128(a), _mm256_extractf128_ps(a, 1));
    const __m128 two = _mm_min_ps(four, _mm_movehl_ps(four, four));
    return _mm_min_ss(two, _mm_movehdup_ps(two))[0];
}

INLINE unsigned lanes_at_most(vector a, vector b) {
    return (unsigned)_mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_LE_OQ));
}

INLINE vector widen(const uint8_t *bytes) {
    return _mm256_cvtepi32_ps(_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)bytes)));
}

INLINE __m256i load_bytes(const uint8_t *bytes) {
    return _mm256_loadu_si256((const __m256i *)bytes);
}

INLINE __m256i absolute_gaps(const uint8_t *a, const uint8_t *b) {
    return _mm256_subs_epu8(load_bytes(a), load_bytes(b)) |
           _mm256_subs_epu8(load_bytes(b), load_bytes(a));
}

INLINE __m256i add_squares(__m256i sums, __m256i gaps) {
    const __m256i even = gaps & _mm256_set1_epi16(0xff), odd = _mm256_srli_epi16(gaps, 8);
    return _mm256_add_epi32(
        sums, _mm256_add_epi32(_mm256_madd_epi16(even, even), _mm256_madd_epi16(odd, odd)));
}

INLINE int64_t byte_distance(const uint8_t *a, const uint8_t *b, size_t count) {
    const size_t step = sizeof(__m256i);
    if (count < step) {
        int32_t total = 0;
        for (size_t k = 0; k < count; k++)
            total += (a[k] - b[k]) * (a[k] - b[k]);
        return total;
    }
    __m256i sums = _mm256_setzero_si256();
    for (size_t k = 0; k + step <= count; k += step)
        sums = add_squares(sums, absolute_gaps(a + k, b + k));
    if (count % step) {
        /* Read the last 32 bytes, and mask those that are already counted. */
        const __m256i from_end =
            _mm256_set_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19,
                            20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31);
        const __m256i fresh = _mm256_cmpgt_epi8(_mm256_set1_epi8((char)(count % step)), from_end);
        sums = add_squares(sums, fresh & absolute_gaps(a + count - step, b + count - step));
    }
    const __m256i wide = (sums & _mm256_set1_epi64x(UINT32_MAX)) + _mm256_srli_epi64(sums, 32);
    const __m128i half = _mm256_castsi256_si128(wide) + _mm256_extracti128_si256(wide, 1);
    return half[0] + half[1];
}

#ifdef LP_VNNI
INLINE int_vector dot_shorts(int_vector sums, int_vector a, int_vector b) {
    __asm__("%{vex%} vpdpwssd %2, %1, %0" : "+x"(sums) : "x"(a), "x"(b));
    return sums;
}

INLINE int_vector dot_bytes(int_vector sums, int_vector a, int_vector b) {
    __asm__("%{vex%} vpdpbusd %2, %1, %0" : "+x"(sums) : "x"(a), "x"(b));
    return sums;
}
#else
INLINE int_vector dot_shorts(int_vector sums, int_vector a, int_vector b) {
    return sums + (int_vector)_mm256_madd_epi16((__m256i)a, (__m256i)b);
}

INLINE int_vector dot_bytes(int_vector sums, int_vector a, int_vector b) {
    return dot_shorts(sums, (int_vector)_mm256_maddubs_epi16((__m256i)a, (__m256i)b),
                      (int_vector)_mm256_set1_epi16(1));
}
#endif

#include "kernels/shared.h"

#ifdef LP_VNNI
const lp_kernels lp_kernels_avx2_vnni = KERNELS("avx2-vnni");
#else
const lp_kernels lp_kernels_avx2 = KERNELS("avx2");
#endif
