/* The framing of a pool of images. */
#pragma once

#include "dataset/data.h"
#include "image/framing.h"

/* From a sample of the pool's images. */
lp_status lp_framing_learn(lp_context *ctx, const lp_data *pool, lp_framing *framing);
bool lp_framing_is_valid(const lp_framing *framing);
/* A row's values as levels. */
void lp_framing_levels(const lp_framing *framing, const lp_data *data, size_t row, uint8_t *levels);
