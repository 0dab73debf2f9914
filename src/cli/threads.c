/* Keeps idle threads from spinning. When another program has one of the cores, a thread that spins
 * holds up the very thread that it waits for, and a run takes many times as long. */
#include <stdlib.h>

/* libgomp reads this once, in its own constructor. It is linked statically so that ours is first.
 */
__attribute__((constructor(101))) static void shorten_waits(void) {
    if (!getenv("OMP_WAIT_POLICY"))
        setenv("GOMP_SPINCOUNT", "3000", 0);
}
