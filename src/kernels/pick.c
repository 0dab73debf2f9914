#include "kernels/kernels.h"

#include <stdlib.h>
#include <string.h>

extern const lp_kernels lp_kernels_plain, lp_kernels_avx2, lp_kernels_avx512;

const lp_kernels *lp_kernels_at(size_t level) {
#ifdef __x86_64__
    if (level == 1 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return &lp_kernels_avx2;
    if (level == 2 && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vnni"))
        return &lp_kernels_avx512;
#endif
    return level == 0 ? &lp_kernels_plain : NULL;
}

const lp_kernels *lp_kernels_pick(void) {
    const char *wanted = getenv("LABELPROP_KERNELS");
    for (size_t level = 0;; level++) {
        const lp_kernels *kernels = lp_kernels_at(level);
        if (!lp_kernels_at(level + 1) || (wanted && strcmp(wanted, kernels->name) == 0))
            return kernels;
    }
}
