#include "base/context.h"

#include "base/machine.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

const char *lp_version(void) {
    return LP_VERSION;
}

lp_context lp_context_default(void) {
    return (lp_context){.threads = lp_default_threads()};
}

lp_status lp_context_check(lp_context *ctx) {
    if (ctx->threads < 1)
        return LP_FAIL(ctx, LP_BAD_OPTION,
                       "the context's `threads` is %d, not at least 1; start from "
                       "lp_context_default()",
                       ctx->threads);
    return LP_OK;
}

/* Users' text is quoted in messages, and must not break the line or drive the terminal. */
static void format_line(char *line, size_t size, const char *format, va_list arguments) {
    vsnprintf(line, size, format, arguments);
    for (; *line; line++)
        if ((unsigned char)*line < ' ' || *line == '\x7f')
            *line = ' ';
}

void lp_explain(lp_context *ctx, const char *format, ...) {
    char line[sizeof ctx->message];
    va_list arguments;
    va_start(arguments, format);
    format_line(line, sizeof line, format, arguments);
    va_end(arguments);
    memcpy(ctx->message, line, strlen(line) + 1);
}

void lp_note(const lp_context *ctx, const char *format, ...) {
    if (!ctx->note)
        return;
    char line[sizeof ctx->message];
    va_list arguments;
    va_start(arguments, format);
    format_line(line, sizeof line, format, arguments);
    va_end(arguments);
    ctx->note(ctx->user, line);
}

lp_status lp_progress(lp_context *ctx, const char *stage, double done) {
    if (ctx->progress && !ctx->progress(ctx->user, stage, done))
        return LP_FAIL(ctx, LP_CANCELLED, "cancelled");
    return LP_OK;
}

lp_context lp_context_inner(const lp_context *ctx, uint32_t seed) {
    return (lp_context){
        .seed = seed, .threads = ctx->threads, .progress = ctx->progress, .user = ctx->user};
}

lp_status lp_context_adopt(lp_context *ctx, const lp_context *inner, lp_status status) {
    return status == LP_OK ? LP_OK : LP_FAIL(ctx, status, "%s", inner->message);
}

double lp_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

double lp_lap(double *mark) {
    const double before = *mark;
    *mark = lp_clock();
    return *mark - before;
}
