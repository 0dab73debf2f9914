/* Shared libraries that are loaded on first use, so that other jobs start without them. A file
 * lists the functions that it needs, and calls them through a struct:
 *
 *     #define FUNCTIONS(X) X(TIFFClose) X(TIFFGetField)
 *     LP_DYNAMIC(libtiff, "libtiff.so.6", FUNCTIONS)
 *
 * defines the type `libtiff`, and `load_libtiff(ctx, &library)` to fill one. */
#pragma once

#include "base/context.h"

#define LP_DYNAMIC_FIELD(name) __typeof__(name) *name;
#define LP_DYNAMIC(type, file, FUNCTIONS)                                                          \
    typedef struct type {                                                                          \
        FUNCTIONS(LP_DYNAMIC_FIELD)                                                                \
    } type;                                                                                        \
    static lp_status load_##type(lp_context *ctx, type *library) {                                 \
        LP_DYNAMIC_FILL(type, file, FUNCTIONS);                                                    \
    }

#ifdef LP_LINKED /* As in a wheel, whose copies of the libraries have other names. */
#define LP_DYNAMIC_ADDRESS(name) name,
#define LP_DYNAMIC_FILL(type, file, FUNCTIONS)                                                     \
    LP_UNUSED(ctx);                                                                                \
    *library = (type){FUNCTIONS(LP_DYNAMIC_ADDRESS)};                                              \
    return LP_OK
#else
#define LP_DYNAMIC_NAME(name) #name,
#define LP_DYNAMIC_FILL(type, file, FUNCTIONS)                                                     \
    static const char *const names[] = {FUNCTIONS(LP_DYNAMIC_NAME)};                               \
    return lp_load_functions(ctx, file, names, LP_COUNT(names), library)
#endif

/* Fills `count` pointers to functions. The library stays loaded, so later calls are quick. */
lp_status lp_load_functions(lp_context *ctx, const char *file, const char *const *names,
                            size_t count, void *functions);
