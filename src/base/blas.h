/* OpenBLAS as a guest. It splits a call over threads of its own, which makes the last bits depend
 * on their number, and that number belongs to the host. So products use our own kernels, and the
 * few other calls hold OpenBLAS to the calling thread for as long as they last. */
#pragma once

#include "base/memory.h"

/* BLAS and LAPACK, also through GSL, run on one thread until the enclosing scope ends. Then the
 * host has its number back. Scopes may nest, and may overlap between threads. */
#define LP_SERIAL_BLAS()                                                                           \
    LP_AUTO(lp_blas_release) __attribute__((unused)) const int blas_held_ = lp_blas_hold()

int lp_blas_hold(void);
void lp_blas_release(const int *held);
