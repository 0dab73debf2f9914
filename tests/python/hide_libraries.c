/* An auditor for the loader (LD_AUDIT), under which the system has no library but glibc's own. Only
 * those below the folders of the list $VISIBLE can be loaded besides. */
#include <link.h>
#include <stdlib.h>
#include <string.h>

unsigned la_version(unsigned version) {
    return version;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): link.h declares it so. */
char *la_objsearch(const char *name, uintptr_t *cookie, unsigned flag) {
    /* What the manylinux standard lets a wheel take for granted, and auditwheel leaves out. */
    static const char *const granted[] = {
        "libc.so",    "libm.so",  "libdl.so",   "libpthread.so", "librt.so",     "libresolv.so",
        "libutil.so", "ld-linux", "libmvec.so", "libgcc_s.so",   "libstdc++.so", "libz.so"};
    (void)cookie, (void)flag;
    const char *file = strrchr(name, '/'), *visible = getenv("VISIBLE");
    if (!file)
        return (char *)name; /* The search is still to come. */
    for (size_t i = 0; i < sizeof granted / sizeof *granted; i++)
        if (strncmp(file + 1, granted[i], strlen(granted[i])) == 0)
            return (char *)name;
    while (visible && *visible) {
        const size_t length = strcspn(visible, ":");
        if (strncmp(name, visible, length) == 0)
            return (char *)name;
        visible += length + (visible[length] == ':');
    }
    return NULL;
}
