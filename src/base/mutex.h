/* Holding a mutex to the end of a scope. */
#pragma once

#include "base/memory.h"

#include <pthread.h>

static inline void lp_unlock(pthread_mutex_t *const *lock) {
    pthread_mutex_unlock(*lock);
}

#define LP_HOLD(mutex)                                                                             \
    LP_AUTO(lp_unlock) __attribute__((unused)) pthread_mutex_t *const held_ = (mutex);             \
    pthread_mutex_lock(held_)
