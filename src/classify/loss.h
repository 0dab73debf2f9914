/* The logistic loss and its gradient, for all classes in one pass over the rows. */
#pragma once

#include "classify/linear.h"

typedef struct lp_loss lp_loss;

/* `training` and `centre` must outlive the loss. */
lp_status lp_loss_new(lp_context *ctx, lp_arena *arena, const lp_training *training, lp_link link,
                      const float *centre, lp_loss **loss);

/* `weights` has a line, laid out as in lp_linear, for each class that `classes` lists: all of them
 * in order under LP_SOFTMAX. Writes the mean gradient in the same layout, and the mean loss of
 * each listed class; under LP_SOFTMAX the first has it all. */
void lp_loss_evaluate(const lp_context *ctx, lp_loss *loss, const int32_t *classes,
                      const lp_matrix *weights, lp_matrix *gradient, double *values);
