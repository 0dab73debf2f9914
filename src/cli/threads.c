#include "cli/cli.h"

#include <cblas.h>
#include <malloc.h>

enum { KEPT_BYTES = 4 << 20 };

/* Threaded builds of OpenBLAS start a pool that we never use, and that spins for a tenth of a
 * second. The others lack this function. */
__attribute__((weak)) int blas_thread_shutdown_(void);

/* The process is the program's own, so it may do for good what the library does call by call. */
void cli_tune_process(void) {
    /* Scratch arrays come and go in every round. Keeping them spares the kernel from clearing their
     * pages each time. */
    mallopt(M_MMAP_THRESHOLD, KEPT_BYTES);
    mallopt(M_TRIM_THRESHOLD, 4 * KEPT_BYTES);
    openblas_set_num_threads(1);
    if (blas_thread_shutdown_)
        blas_thread_shutdown_();
}
