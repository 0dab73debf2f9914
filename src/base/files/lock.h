/* An exclusive lock among processes on a file that its holders may replace or remove.
 *
 * It is flock(2) on a descriptor that is open for writing, as NFS demands. SMB bars every other
 * descriptor from a locked file, so the holder reads through this one. */
#pragma once

#include "base/memory.h"

typedef struct lp_lock {
    bool held;
    int descriptor;
} lp_lock;

/* Declares a lock that is released at the end of the enclosing scope. */
#define LP_LOCK(name) LP_AUTO(lp_lock_release) lp_lock name = {0}

/* Waits for the file that has this name, which is made empty if there is none. */
lp_status lp_lock_take(lp_context *ctx, const char *path, lp_lock *lock);
/* The same, but the lock is not `held` if somebody else has it. */
lp_status lp_lock_try(lp_context *ctx, const char *path, lp_lock *lock);
/* Whether the locked file is still the one at `path`. */
bool lp_lock_is_named(const lp_lock *lock, const char *path);
void lp_lock_release(lp_lock *lock);
