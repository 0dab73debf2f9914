#include "base/machine.h"

#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { MOST_CORES = 8192 };

/* Empty if the file cannot be read. Allocates nothing, since the allocator asks us. */
static void read_text(const char *path, char *text, size_t size) {
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    const ssize_t length = file < 0 ? 0 : read(file, text, size - 1);
    text[length > 0 ? length : 0] = '\0';
    if (file >= 0)
        close(file);
}

/* A file's number, or the ratio of its two. No file, "max" and -1 all mean no limit. */
static double read_limit(const char *folder, const char *name) {
    char path[PATH_MAX + 32], text[64], *rest;
    snprintf(path, sizeof path, "%s/%s", folder, name);
    read_text(path, text, sizeof text);
    const double limit = (double)strtoll(text, &rest, 10), per = (double)strtoll(rest, NULL, 10);
    return limit > 0 ? limit / fmax(per, 1) : INFINITY;
}

static void tighten(const char *folder, lp_limits *limits) {
    /* The ratio of two infinities is NaN, which fmin ignores. */
    const double quota =
        read_limit(folder, "cpu.cfs_quota_us") / read_limit(folder, "cpu.cfs_period_us");
    limits->cores = fmin(limits->cores, fmin(read_limit(folder, "cpu.max"), quota));
    limits->bytes = fmin(limits->bytes, fmin(read_limit(folder, "memory.max"),
                                             read_limit(folder, "memory.limit_in_bytes")));
}

/* A line is "number:controllers:group". Version 2 names no controllers, and needs no folder for
 * them. A container may see its own group at the top, where the way up ends. */
lp_limits lp_cgroup_limits(const char *membership, const char *mount) {
    lp_limits limits = {.cores = INFINITY, .bytes = INFINITY};
    char text[2 * PATH_MAX], folder[PATH_MAX], *rest = text;
    read_text(membership, text, sizeof text);
    for (char *group; (group = strsep(&rest, "\n"));) {
        strsep(&group, ":");
        const char *controllers = strsep(&group, ":");
        if (!group ||
            (*controllers && !strstr(controllers, "cpu") && !strstr(controllers, "memory")))
            continue;
        for (char *end = strchr(group, '\0'); end; end = strrchr(group, '/')) {
            *end = '\0';
            snprintf(folder, sizeof folder, "%s/%s%s", mount, controllers, group);
            tighten(folder, &limits);
        }
    }
    return limits;
}

static lp_limits own_limits;

static void read_own_limits(void) {
    own_limits = lp_cgroup_limits("/proc/self/cgroup", "/sys/fs/cgroup");
}

static lp_limits limits_of_process(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_own_limits);
    return own_limits;
}

int lp_default_threads(void) {
    const char *setting = getenv("OMP_NUM_THREADS");
    const long wanted = setting ? strtol(setting, NULL, 10) : 0;
    if (wanted > 0 && wanted <= MOST_CORES)
        return (int)wanted;
    cpu_set_t allowed[MOST_CORES / CPU_SETSIZE];
    const int cores = sched_getaffinity(0, sizeof allowed, allowed) == 0
                          ? CPU_COUNT_S(sizeof allowed, allowed)
                          : 1;
    return (int)fmin(cores, ceil(limits_of_process().cores));
}

double lp_machine_memory(void) {
    double bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    struct rlimit addresses;
    if (getrlimit(RLIMIT_AS, &addresses) == 0)
        bytes = fmin(bytes, (double)addresses.rlim_cur);
    return fmin(bytes, limits_of_process().bytes);
}
