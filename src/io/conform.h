/* What is done to rows after they are read, whatever their format: their shape, their orientation,
 * and labels that stand for none. */
#pragma once

#include "dataset/form.h"

lp_status lp_conform_pool(lp_context *ctx, const lp_read_options *options, lp_data *pool);
/* Fails unless the rows can be given the form of `owner`, which is "the pool" or "the model". */
lp_status lp_conform_like(lp_context *ctx, const lp_read_options *options, const lp_form *like,
                          const char *owner, lp_data *data);
