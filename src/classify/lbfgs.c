#include "classify/lbfgs.h"

#include "base/blas.h"

#include <gsl/gsl_blas.h>
#include <math.h>
#include <string.h>

static gsl_vector_float view(const lp_lbfgs *solver, float *values) {
    return gsl_vector_float_view_array(values, solver->size).vector;
}

static float dot(const lp_lbfgs *solver, float *a, float *b) {
    const gsl_vector_float x = view(solver, a), y = view(solver, b);
    float product;
    gsl_blas_sdot(&x, &y, &product);
    return product;
}

static void add(const lp_lbfgs *solver, float *to, float factor, float *values) {
    gsl_vector_float x = view(solver, values), y = view(solver, to);
    gsl_blas_saxpy(factor, &x, &y);
}

static void copy(const lp_lbfgs *solver, float *to, const float *from) {
    memcpy(to, from, solver->size * sizeof *to);
}

static float *slot(const lp_lbfgs *solver, float *history, size_t pair) {
    return history + pair % LP_LBFGS_MEMORY * solver->size;
}

lp_status lp_lbfgs_new(lp_context *ctx, lp_arena *arena, size_t size, lp_lbfgs *solver) {
    *solver = (lp_lbfgs){.size = size};
    LP_NEW(ctx, arena, solver->point, size);
    LP_NEW(ctx, arena, solver->gradient, size);
    LP_NEW(ctx, arena, solver->base, size);
    LP_NEW(ctx, arena, solver->base_gradient, size);
    LP_NEW(ctx, arena, solver->direction, size);
    LP_NEW_GRID(ctx, arena, solver->steps, LP_LBFGS_MEMORY, size);
    LP_NEW_GRID(ctx, arena, solver->changes, LP_LBFGS_MEMORY, size);
    return LP_OK;
}

static void remember_step(lp_lbfgs *s) {
    add(s, s->base, -1, s->point);
    add(s, s->base_gradient, -1, s->gradient);
    const float curvature = dot(s, s->base, s->base_gradient);
    if (!(curvature > 1e-30F))
        return;
    copy(s, slot(s, s->steps, s->pairs), s->base);
    copy(s, slot(s, s->changes, s->pairs), s->base_gradient);
    s->curvatures[s->pairs++ % LP_LBFGS_MEMORY] = curvature;
}

/* The two-loop recursion. A pair's step and change are both stored negated, which cancels. */
static void find_direction(lp_lbfgs *s) {
    const size_t oldest = s->pairs - lp_min(s->pairs, LP_LBFGS_MEMORY);
    float shares[LP_LBFGS_MEMORY] = {0};
    copy(s, s->direction, s->gradient);
    for (size_t pair = s->pairs; pair-- > oldest;) {
        const size_t at = pair % LP_LBFGS_MEMORY;
        shares[at] = dot(s, slot(s, s->steps, pair), s->direction) / s->curvatures[at];
        add(s, s->direction, -shares[at], slot(s, s->changes, pair));
    }
    if (s->pairs) {
        float *change = slot(s, s->changes, s->pairs - 1);
        gsl_vector_float direction = view(s, s->direction);
        gsl_blas_sscal(s->curvatures[(s->pairs - 1) % LP_LBFGS_MEMORY] / dot(s, change, change),
                       &direction);
    }
    for (size_t pair = oldest; pair < s->pairs; pair++) {
        const size_t at = pair % LP_LBFGS_MEMORY;
        const float back = dot(s, slot(s, s->changes, pair), s->direction) / s->curvatures[at];
        add(s, s->direction, shares[at] - back, slot(s, s->steps, pair));
    }
    s->slope = dot(s, s->direction, s->gradient);
}

bool lp_lbfgs_advance(lp_lbfgs *solver, double value) {
    LP_SERIAL_BLAS();
    const double promised = (double)solver->step * solver->slope;
    if (solver->step == 0 || value <= solver->base_value - 1e-4 * promised) {
        if (solver->step != 0)
            remember_step(solver);
        copy(solver, solver->base, solver->point);
        copy(solver, solver->base_gradient, solver->gradient);
        solver->base_value = value;
        find_direction(solver);
        solver->step = 1;
    } else {
        /* To the bottom of the parabola through what is known. */
        const double bottom = promised / (2 * (value - solver->base_value + promised));
        solver->step *= (float)fmin(fmax(bottom, 0.1), 0.5);
    }
    copy(solver, solver->point, solver->base);
    if (!((double)solver->step * solver->slope > 1e-10 * solver->base_value))
        return false;
    add(solver, solver->point, -solver->step, solver->direction);
    return true;
}
