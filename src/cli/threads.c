/* Keeps idle threads from spinning. When another program has one of the cores, a thread that spins
 * holds up the very thread that it waits for, and a run takes many times as long. */
#include "cli/cli.h"

#include <stdlib.h>

/* libgomp reads this once, in its own constructor. It is linked statically so that ours is first.
 */
__attribute__((constructor(101))) static void shorten_waits(void) {
    if (!getenv("OMP_WAIT_POLICY"))
        setenv("GOMP_SPINCOUNT", "3000", 0);
}

/* Threaded builds of OpenBLAS start a pool that we never use, and that spins for a tenth of a
 * second. The others lack this function. */
__attribute__((weak)) int blas_thread_shutdown_(void);

void cli_end_blas_pool(void) {
    if (blas_thread_shutdown_)
        blas_thread_shutdown_();
}
