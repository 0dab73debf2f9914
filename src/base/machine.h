/* What this process may use of the machine, within the limits of its container or job. */
#pragma once

typedef enum lp_resource { LP_CORES, LP_BYTES } lp_resource;

/* The tightest limit of the control groups, of either version, that the file `membership` lists in
 * the manner of /proc/self/cgroup, and of those above them; infinite if there is none. `mount` is
 * where they are mounted. */
double lp_cgroup_limit(lp_resource resource, const char *membership, const char *mount);

/* OMP_NUM_THREADS, or else the cores that the calling thread may run on and has the time for. */
int lp_default_threads(void);
/* In bytes, whether they are free or not. */
double lp_machine_memory(void);
