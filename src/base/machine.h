/* What this process may use of the machine, within the limits of its container or job. */
#pragma once

typedef struct lp_limits {
    double cores, bytes; /* Infinite where there is none. */
} lp_limits;

/* The tightest limits of the control groups, of either version, that the file `membership` lists in
 * the manner of /proc/self/cgroup, and of those above them. `mount` is where they are mounted. */
lp_limits lp_cgroup_limits(const char *membership, const char *mount);

/* OMP_NUM_THREADS, or else the cores that the calling thread may run on and has the time for. */
int lp_default_threads(void);
/* In bytes, whether they are free or not. */
double lp_machine_memory(void);
