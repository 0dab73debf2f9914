/* Random numbers: GSL's MT19937, turned into doubles, integers and shuffles as NumPy's legacy
 * generator does it, so that published results can be reproduced. */
#pragma once

#include "base/memory.h"

/* Seeds whatever must depend on the data alone. It is the tutorial's, whose features it gives. */
enum { LP_DATA_SEED = 42 };

typedef struct lp_random {
    unsigned long state[625]; /* GSL's, held by value so that seeding cannot fail. */
} lp_random;

lp_random lp_random_seeded(uint32_t seed);
double lp_random_unit(lp_random *random);                /* In [0, 1). */
size_t lp_random_below(lp_random *random, size_t count); /* In 0..count-1; count at most 2^32. */

/* `wanted` of the numbers 0..count-1, ascending: one from each of as many stretches, which is even
 * on sorted data and blind to periodic data. */
void lp_draw_evenly(lp_random *random, size_t count, size_t wanted, int32_t *drawn);

/* The numbers 0..count-1 in random order. */
lp_status lp_random_order(lp_context *ctx, lp_arena *arena, lp_random *random, size_t count,
                          int32_t **order);
