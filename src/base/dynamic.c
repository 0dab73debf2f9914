#include "base/dynamic.h"

#include <dlfcn.h>
#include <string.h>

lp_status lp_load_functions(lp_context *ctx, const char *file, const char *const *names,
                            size_t count, void *functions) {
    void *library = dlopen(file, RTLD_LAZY | RTLD_NODELETE);
    if (!library)
        return LP_FAIL(ctx, LP_IO_ERROR, "install %s, which this input needs (%s)", file,
                       dlerror());
    size_t found = 0;
    for (void *function; found < count && (function = dlsym(library, names[found])); found++)
        memcpy((void **)functions + found, &function, sizeof function);
    dlclose(library);
    if (found < count)
        return LP_FAIL(ctx, LP_IO_ERROR, "%s is too old: it has no %s", file, names[found]);
    return LP_OK;
}
