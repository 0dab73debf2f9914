/* What every unit test needs: cmocka, and assertions that it lacks. */
#pragma once

#include "base/matrix.h"
#include "base/random.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

/* Analysers cannot tell that a cmocka failure does not return. */
#define check(condition, ...)                                                                      \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            print_error(__VA_ARGS__);                                                              \
            fail();                                                                                \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

#define assert_ok(ctx, call) check((call) == LP_OK, "%s\n", (ctx)->message)

/* cmocka's own narrows to float and accepts NaN. */
#define assert_near(value, expected, tolerance)                                                    \
    check(fabs((double)(value) - (double)(expected)) <= (tolerance), "%.9g is not %.9g\n",         \
          (double)(value), (double)(expected))

/* Declares a test, whose `state` goes unused. */
#define TEST(name) static void name(__attribute__((unused)) void **state)

static inline void *zeros(lp_arena *arena, size_t count, size_t size) {
    lp_context ctx = lp_context_default();
    void *values = lp_allocate(&ctx, arena, count, 1, size);
    check(values, "%s\n", ctx.message);
    return values;
}

/* Row i lies in blob i % blobs: a cube of side `spread` at a corner within 0..200. */
static inline lp_matrix random_blobs(lp_arena *arena, lp_type type, size_t rows, size_t columns,
                                     size_t blobs, double spread) {
    const lp_matrix x = {type, rows, columns, zeros(arena, rows * columns, lp_type_size(type))};
    double *corners = zeros(arena, blobs * columns, sizeof *corners);
    lp_random random = lp_random_seeded(1);
    for (size_t at = 0; at < blobs * columns; at++)
        corners[at] = 200 * lp_random_unit(&random);
    for (size_t at = 0; at < rows * columns; at++) {
        const double value = corners[at % (blobs * columns)] + spread * lp_random_unit(&random);
        if (type == LP_BYTE)
            ((uint8_t *)x.values)[at] = (uint8_t)fmin(value, UINT8_MAX);
        else
            ((float *)x.values)[at] = (float)value;
    }
    return x;
}

static inline double squared_distance(const lp_matrix *a, size_t i, const lp_matrix *b, size_t j) {
    double sum = 0;
    for (size_t k = 0; k < a->columns; k++)
        sum += pow((double)lp_value(a, i, k) - lp_value(b, j, k), 2);
    return sum;
}
