#include "base/machine.h"

#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdbool.h>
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

static double limit_of_group(lp_resource resource, bool first_version, const char *folder) {
    if (resource == LP_BYTES)
        return read_limit(folder, first_version ? "memory.limit_in_bytes" : "memory.max");
    if (!first_version)
        return read_limit(folder, "cpu.max");
    const double quota = read_limit(folder, "cpu.cfs_quota_us");
    return isinf(quota) ? quota : quota / read_limit(folder, "cpu.cfs_period_us");
}

static bool lists(const char *list, const char *name) {
    for (size_t length; *list; list += length + (list[length] == ',')) {
        length = strcspn(list, ",");
        if (length == strlen(name) && strncmp(list, name, length) == 0)
            return true;
    }
    return false;
}

/* A line is "number:controllers:group". Version 2 names no controllers, and needs no folder for
 * them. A container may see its own group at the top, where the way up ends. */
double lp_cgroup_limit(lp_resource resource, const char *membership, const char *mount) {
    double limit = INFINITY;
    char text[2 * PATH_MAX], folder[PATH_MAX], *rest = text;
    read_text(membership, text, sizeof text);
    for (char *group; (group = strsep(&rest, "\n"));) {
        strsep(&group, ":");
        const char *controllers = strsep(&group, ":");
        if (!group ||
            (*controllers && !lists(controllers, resource == LP_CORES ? "cpu" : "memory")))
            continue;
        for (char *end = strchr(group, '\0') - !strcmp(group, "/"); end;
             end = strrchr(group, '/')) {
            *end = '\0';
            snprintf(folder, sizeof folder, "%s/%s%s", mount, controllers, group);
            limit = fmin(limit, limit_of_group(resource, *controllers, folder));
        }
    }
    return limit;
}

/* Read when it is first needed. Threads that race here store the same number. */
static double own_limit(lp_resource resource) {
    static _Atomic double known[LP_BYTES + 1];
    if (known[resource] == 0)
        known[resource] = lp_cgroup_limit(resource, "/proc/self/cgroup", "/sys/fs/cgroup");
    return known[resource];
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
    return (int)fmax(fmin(cores, ceil(own_limit(LP_CORES))), 1);
}

double lp_machine_memory(void) {
    double bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    struct rlimit addresses;
    if (getrlimit(RLIMIT_AS, &addresses) == 0)
        bytes = fmin(bytes, (double)addresses.rlim_cur);
    return fmin(bytes, own_limit(LP_BYTES));
}
