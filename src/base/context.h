/* Errors, notes, progress and time: how the library speaks to its caller. */
#pragma once

#include <labelprop/labelprop.h>

#define LP_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#define LP_COUNT(array) (sizeof(array) / sizeof *(array))

/* Marks parameters that a function takes only to fit a table. */
#define LP_UNUSED(...) lp_ignore(0, __VA_ARGS__)
static inline void lp_ignore(__attribute__((unused)) int first, ...) {
}

/* Returns from the calling function if `call` fails. */
#define LP_TRY(call)                                                                               \
    do {                                                                                           \
        const lp_status tried_ = (call);                                                           \
        if (tried_ != LP_OK)                                                                       \
            return tried_;                                                                         \
    } while (0)

/* Leaves a message and yields `status`. A macro, so that analysers see which status it is. */
#define LP_FAIL(ctx, status, ...) (lp_explain(ctx, __VA_ARGS__), (status))

/* Refuses a context that cannot work, such as one of all zeros. Public functions begin with it. */
lp_status lp_context_check(lp_context *ctx);

/* Formats the context's message as one line. The old message may be among the arguments. */
void lp_explain(lp_context *ctx, const char *format, ...) LP_PRINTF(2);
void lp_note(const lp_context *ctx, const char *format, ...) LP_PRINTF(2);

/* Fails if the caller cancels. Not for use inside parallel regions. */
lp_status lp_progress(lp_context *ctx, const char *stage, double done);

/* The same threads, with another seed and no notes: for steps that are means to an end. */
lp_context lp_context_inner(const lp_context *ctx, uint32_t seed);
/* Hands an inner context's failure on to the outer one. */
lp_status lp_context_adopt(lp_context *ctx, const lp_context *inner, lp_status status);

/* Seconds on a monotonic clock. */
double lp_clock(void);
/* Seconds since `*mark`, which moves to now. */
double lp_lap(double *mark);

static inline size_t lp_min(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t lp_max(size_t a, size_t b) {
    return a > b ? a : b;
}

static inline size_t lp_ceil_div(size_t value, size_t step) {
    return (value + step - 1) / step;
}

static inline size_t lp_round_up(size_t value, size_t step) {
    return lp_ceil_div(value, step) * step;
}
