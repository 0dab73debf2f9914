#include "kernels/kernels.h"

#include <stdlib.h>
#include <string.h>

extern const lp_kernels lp_kernels_plain, lp_kernels_avx2, lp_kernels_avx2_vnni, lp_kernels_avx512;

#if defined __clang__ || __GNUC__ < 11 /* Which cannot ask for it. */
#define HAS_AVX_VNNI false
#else
#define HAS_AVX_VNNI __builtin_cpu_supports("avxvnni")
#endif

const lp_kernels *lp_kernels_at(size_t level) {
    const lp_kernels *sets[4] = {&lp_kernels_plain};
    size_t count = 1;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        sets[count++] = &lp_kernels_avx2;
    if (count > 1 && HAS_AVX_VNNI)
        sets[count++] = &lp_kernels_avx2_vnni;
    if (count > 1 && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vnni"))
        sets[count++] = &lp_kernels_avx512;
#endif
    return level < count ? sets[level] : NULL;
}

const lp_kernels *lp_kernels_pick(void) {
    const char *wanted = getenv("LABELPROP_KERNELS");
    for (size_t level = 0;; level++) {
        const lp_kernels *kernels = lp_kernels_at(level);
        if (!lp_kernels_at(level + 1) || (wanted && strcmp(wanted, kernels->name) == 0))
            return kernels;
    }
}
