/* One number that stands for a whole data set. */
#pragma once

#include "dataset/data.h"

/* A hash of the shape, the values and the labels, and those of the test set. */
uint64_t lp_data_digest(const lp_context *ctx, const lp_data *data);
