#include "toolbox/hierarchy/linkage.h"

#include <string.h>

static size_t digit(const lp_merge *merge, int place) {
    const float height = (float)merge->height;
    uint32_t bits;
    memcpy(&bits, &height, sizeof bits);
    return bits >> 8 * place & UINT8_MAX;
}

/* By radix, since qsort need not be stable. Heights have a float's precision. */
lp_status lp_merges_sort(lp_context *ctx, lp_merge *merges, size_t count) {
    LP_SCRATCH(scratch);
    lp_merge *spare;
    LP_NEW(ctx, &scratch, spare, count);
    for (int place = 0; place < 4; place++) {
        lp_merge *from = place % 2 ? spare : merges, *to = place % 2 ? merges : spare;
        size_t starts[UINT8_MAX + 2] = {0};
        for (size_t i = 0; i < count; i++)
            starts[digit(&from[i], place) + 1]++;
        for (size_t value = 1; value <= UINT8_MAX; value++)
            starts[value] += starts[value - 1];
        for (size_t i = 0; i < count; i++)
            to[starts[digit(&from[i], place)]++] = from[i];
    }
    return LP_OK;
}
