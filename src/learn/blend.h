/* How far to trust each of several learners, judged by how they score answers that they have not
 * seen. */
#pragma once

#include "base/matrix.h"

typedef struct lp_trust {
    float sharpness; /* Its probabilities are the softmax of its scores times this. */
    float weight;
} lp_trust;

typedef struct lp_juror {
    int32_t answer, class;
    float weight; /* Their mean is 1. */
} lp_juror;

/* The answers that judge. One that is alone in its class cannot: no learner could have named it. */
typedef struct lp_jury {
    lp_juror *at;
    size_t count, class_count;
} lp_jury;

/* `classes` and `weights` have an entry for each of the `count` answers. */
lp_status lp_jury_new(lp_context *ctx, lp_arena *arena, const int32_t *classes,
                      const float *weights, size_t count, size_t class_count, lp_jury *jury);
/* Gives each learner the sharpness under which the jury's classes are likeliest, and then its
 * weight in the likeliest mixture. A weight comes in as a number of imaginary answers, which that
 * learner alone got right. */
lp_status lp_blend_learn(lp_context *ctx, const lp_jury *jury, const lp_matrix *held_out,
                         size_t learners, lp_trust *trust);
/* Adds a learner's scores, times its sharpness and weight, to `sums`, which has a column for each
 * class. */
void lp_blend_add(const lp_matrix *scores, lp_trust trust, lp_matrix *sums);
/* Turns such sums into probabilities: the learners' weighted geometric mean. */
void lp_blend_finish(const lp_context *ctx, lp_matrix *sums);
