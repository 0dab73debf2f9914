#include "base/random.h"

#include <assert.h>
#include <gsl/gsl_rng.h>

static uint32_t next_word(lp_random *random) {
    return (uint32_t)gsl_rng_get(&(gsl_rng){gsl_rng_mt19937, random->state});
}

lp_random lp_random_seeded(uint32_t seed) {
    lp_random random;
    assert(gsl_rng_mt19937->size <= sizeof random.state);
    /* GSL replaces a seed of 0, but keeps only the low 32 bits of any other. */
    gsl_rng_set(&(gsl_rng){gsl_rng_mt19937, random.state}, seed | 1UL << 32);
    return random;
}

double lp_random_unit(lp_random *random) {
    const uint32_t high = next_word(random) >> 5;
    const uint32_t low = next_word(random) >> 6;
    return (high * 0x1p26 + low) * 0x1p-53;
}

size_t lp_random_below(lp_random *random, size_t count) {
    if (count <= 1)
        return 0;
    const uint32_t mask = UINT32_MAX >> __builtin_clz((uint32_t)(count - 1));
    for (;;) {
        const uint32_t value = next_word(random) & mask;
        if (value < count)
            return value;
    }
}

void lp_draw_evenly(lp_random *random, size_t count, size_t wanted, int32_t *drawn) {
    for (size_t i = 0; i < wanted; i++) {
        const size_t first = i * count / wanted, end = (i + 1) * count / wanted;
        drawn[i] = (int32_t)(first + lp_random_below(random, end - first));
    }
}

lp_status lp_random_order(lp_context *ctx, lp_arena *arena, lp_random *random, size_t count,
                          int32_t **order) {
    int32_t *numbers;
    LP_NEW(ctx, arena, numbers, count);
    for (size_t i = 0; i < count; i++)
        numbers[i] = (int32_t)i;
    for (size_t left = count; left > 1; left--) {
        const size_t other = lp_random_below(random, left);
        const int32_t moved = numbers[other];
        numbers[other] = numbers[left - 1];
        numbers[left - 1] = moved;
    }
    *order = numbers;
    return LP_OK;
}
