/* Feeds rows to the `describe` kernel, from any of the context's threads. */
#pragma once

#include "kernels/describe.h"
#include "kernels/rows.h"

typedef struct lp_describer {
    const lp_kernels *kernels;
    lp_describing how;
    size_t size; /* Of a description. */
    float *room;
    size_t room_size; /* Each thread's. */
} lp_describer;

lp_status lp_describer_new(lp_context *ctx, lp_arena *arena, lp_shape shape, float gain,
                           bool strokes, lp_describer *describer);

/* Writes each row's description, less `centre`, and its LP_TRAITS traits. Either may be NULL. */
void lp_describe(const lp_describer *describer, const lp_rows *rows, const float *centre,
                 float *out, float *traits);
