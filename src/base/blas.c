#include "base/blas.h"

#include <cblas.h>
#include <dlfcn.h>
#include <pthread.h>

/* The OpenMP build of OpenBLAS asks its OpenMP runtime, which keeps a number for each thread. */
static int (*openmp_threads)(void);
static void (*set_openmp_threads)(int);

/* The other builds keep one number, which the first holder lowers and the last one restores. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int holders, host_threads;

static void take_lock(void) {
    pthread_mutex_lock(&lock);
}

static void drop_lock(void) {
    pthread_mutex_unlock(&lock);
}

static void restore(void) {
    if (host_threads > 1)
        openblas_set_num_threads(host_threads);
}

/* No holder lives on in the child of a fork. */
static void forget_holders(void) {
    if (holders)
        restore();
    holders = 0;
    drop_lock();
}

__attribute__((constructor)) static void start(void) {
    pthread_atfork(take_lock, drop_lock, forget_holders);
    if (openblas_get_parallel() == OPENBLAS_OPENMP) {
        openmp_threads = dlsym(RTLD_DEFAULT, "omp_get_max_threads");
        set_openmp_threads = dlsym(RTLD_DEFAULT, "omp_set_num_threads");
    }
}

int lp_blas_hold(void) {
    if (set_openmp_threads) {
        const int before = openmp_threads();
        set_openmp_threads(1);
        return before;
    }
    take_lock();
    if (holders++ == 0) {
        host_threads = openblas_get_num_threads();
        if (host_threads > 1)
            openblas_set_num_threads(1);
    }
    drop_lock();
    return 0;
}

void lp_blas_release(const int *held) {
    if (set_openmp_threads) {
        set_openmp_threads(*held);
        return;
    }
    take_lock();
    if (--holders == 0)
        restore();
    drop_lock();
}
