/* L-BFGS (Nocedal, 1980) with a backtracking line search, on GSL's vectors. The caller drives it,
 * so that one pass over the data can serve several problems at once. It is meant for convex
 * functions, on which every step has positive curvature. */
#pragma once

#include "base/memory.h"

enum { LP_LBFGS_MEMORY = 24 };

typedef struct lp_lbfgs {
    size_t size;
    float *point;    /* Where to evaluate next; it starts at zero. */
    float *gradient; /* For the caller to fill. */

    float *base, *base_gradient, *direction; /* Of the last accepted point. */
    double base_value;
    float slope, step; /* `step` is 0 until the first evaluation. */
    float *steps, *changes;
    float curvatures[LP_LBFGS_MEMORY];
    size_t pairs;
} lp_lbfgs;

lp_status lp_lbfgs_new(lp_context *ctx, lp_arena *arena, size_t size, lp_lbfgs *solver);

/* Takes the value and gradient at `point`, and moves `point`. Returns false, with `point` the
 * best so far, once rounding leaves nothing to gain. */
bool lp_lbfgs_advance(lp_lbfgs *solver, double value);
