#include "base/files/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* Some shared file systems have no locks, and must still serve. */
static bool acquire(int descriptor, int flags) {
    return flock(descriptor, LOCK_EX | flags) == 0 || errno == ENOLCK || errno == ENOSYS ||
           errno == EOPNOTSUPP;
}

static lp_status take(lp_context *ctx, const char *path, int flags, lp_lock *lock) {
    do {
        lp_lock_release(lock);
        lock->descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
        lock->held = lock->descriptor >= 0;
        if (lock->held && acquire(lock->descriptor, flags))
            continue;
        if (errno != EWOULDBLOCK)
            return LP_FAIL(ctx, LP_IO_ERROR, "%s: cannot write: %s", path, strerror(errno));
        lp_lock_release(lock);
    } while (lock->held && !lp_lock_is_named(lock, path));
    return LP_OK;
}

lp_status lp_lock_take(lp_context *ctx, const char *path, lp_lock *lock) {
    return take(ctx, path, 0, lock);
}

lp_status lp_lock_try(lp_context *ctx, const char *path, lp_lock *lock) {
    return take(ctx, path, LOCK_NB, lock);
}

bool lp_lock_is_named(const lp_lock *lock, const char *path) {
    struct stat locked, named;
    return fstat(lock->descriptor, &locked) == 0 && stat(path, &named) == 0 &&
           locked.st_ino == named.st_ino;
}

void lp_lock_release(lp_lock *lock) {
    if (lock->held)
        close(lock->descriptor);
    lock->held = false;
}
