/* A small pool of four blobs, for the tests of sessions and selectors. */
#pragma once

#include "check.h"

#include "session/session.h"

enum { ROWS = 400, BLOBS = 4 };

typedef struct job {
    lp_context ctx;
    lp_arena arena;
    lp_options options;
    lp_data *data;
} job;

static inline job job_new(void) {
    job j = {.ctx = lp_context_default(), .options = lp_options_default()};
    const lp_matrix x = random_blobs(&j.arena, LP_FLOAT, ROWS, 5, BLOBS, 30);
    assert_ok(&j.ctx,
              lp_data_wrap(&j.ctx, x.values, x.type, x.rows, x.columns, (lp_shape){0}, &j.data));
    return j;
}

static inline void job_clear(job *j) {
    lp_data_free(j->data);
    lp_arena_clear(&j->arena);
}

#define JOB(name) LP_AUTO(job_clear) job name = job_new()

static inline const char *truth(size_t row) {
    static const char *const names[BLOBS] = {"ant", "bee", "cat", "dog"};
    return names[row % BLOBS];
}
