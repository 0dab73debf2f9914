/* AVX-512 with byte instructions and VNNI. */
#define LANES 16
#include "kernels/vector.h"

#include <immintrin.h>

INLINE vector lesser(vector a, vector b) {
    return _mm512_min_ps(a, b);
}

INLINE vector root(vector a) {
    return _mm512_sqrt_ps(a);
}

INLINE float least_lane(vector a) {
    return _mm512_reduce_min_ps(a);
}

INLINE unsigned lanes_at_most(vector a, vector b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ);
}

INLINE vector widen(const uint8_t *bytes) {
    const __m512i whole = _mm512_cvtepu8_epi32(_mm_loadu_si128((const __m128i *)bytes));
    return __builtin_convertvector((int_vector)whole, vector);
}

/* VNNI multiplies unsigned by signed bytes, so g g is summed as g (g - 128) + 128 g. */
INLINE void add_squares(__m512i a, __m512i b, __m512i *products, __m512i *totals) {
    const __m512i gaps = _mm512_subs_epu8(a, b) | _mm512_subs_epu8(b, a);
    *products = _mm512_dpbusd_epi32(*products, gaps, gaps ^ _mm512_set1_epi8(INT8_MIN));
    *totals = _mm512_dpbusd_epi32(*totals, gaps, _mm512_set1_epi8(1));
}

INLINE int64_t byte_distance(const uint8_t *a, const uint8_t *b, size_t count) {
    const size_t step = sizeof(__m512i);
    __m512i products = _mm512_setzero_si512(), totals = _mm512_setzero_si512();
    size_t k = 0;
    for (; k + step <= count; k += step)
        add_squares(_mm512_loadu_si512(a + k), _mm512_loadu_si512(b + k), &products, &totals);
    if (k < count) {
        const uint64_t rest = (UINT64_C(1) << (count - k)) - 1;
        add_squares(_mm512_maskz_loadu_epi8(rest, a + k), _mm512_maskz_loadu_epi8(rest, b + k),
                    &products, &totals);
    }
    const __m512i sums = _mm512_add_epi32(products, _mm512_slli_epi32(totals, 7));
    return _mm512_reduce_add_epi64((sums & _mm512_set1_epi64(UINT32_MAX)) +
                                   _mm512_srli_epi64(sums, 32));
}

/* In assembly, because GCC 12 copies the sums to and fro around the intrinsics. */
INLINE int_vector dot_bytes(int_vector sums, int_vector a, int_vector b) {
    __asm__("vpdpbusd %2, %1, %0" : "+v"(sums) : "v"(a), "v"(b));
    return sums;
}

INLINE int_vector dot_shorts(int_vector sums, int_vector a, int_vector b) {
    __asm__("vpdpwssd %2, %1, %0" : "+v"(sums) : "v"(a), "v"(b));
    return sums;
}

#include "kernels/shared.h"

const lp_kernels lp_kernels_avx512 = KERNELS("avx512");
