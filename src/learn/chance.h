/* Among several learners, one is likely to fit a few dozen answers by luck. */
#pragma once

#include "learn/blend.h"

/* Flattens the pool's probabilities, as far as the jury's pooled ones in `held_out` may be such
 * luck, towards the confidence of always naming the commonest class. The order of classes and of
 * rows stays. */
lp_status lp_discount_luck(lp_context *ctx, const lp_jury *jury, const lp_matrix *held_out,
                           lp_matrix *probabilities);
