#include "base/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* Some shared file systems have no locks, and must still serve. */
static bool wait_for(int descriptor) {
    return flock(descriptor, LOCK_EX) == 0 || errno == ENOLCK || errno == ENOSYS ||
           errno == EOPNOTSUPP;
}

lp_status lp_lock_take(lp_context *ctx, const char *path, lp_lock *lock) {
    do {
        lp_lock_release(lock);
        lock->descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
        lock->held = lock->descriptor >= 0;
        if (!lock->held || !wait_for(lock->descriptor))
            return LP_FAIL(ctx, LP_IO_ERROR, "%s: cannot write: %s", path, strerror(errno));
    } while (!lp_lock_is_named(lock, path));
    return LP_OK;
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
