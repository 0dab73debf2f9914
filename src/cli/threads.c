#include "cli/cli.h"

#include <cblas.h>

/* Threaded builds of OpenBLAS start a pool that we never use, and that spins for a tenth of a
 * second. The others lack this function. */
__attribute__((weak)) int blas_thread_shutdown_(void);

/* The process is the program's own, so it may do for good what the library does call by call. */
void cli_end_blas_pool(void) {
    openblas_set_num_threads(1);
    if (blas_thread_shutdown_)
        blas_thread_shutdown_();
}
