/* The way into a batch: a picture's patches, or a text's pieces, as the network's first states. */
#pragma once

#include "encoder/batch.h"
#include "encoder/wordpiece.h"
#include "image/pixels.h"

/* The length that a picture's shorter side is brought to, before its middle is cut out. */
size_t lp_scaled_side(const lp_network *network);

/* `vector` is written when the batch runs. */
lp_status lp_batch_add_picture(lp_context *ctx, lp_batch *batch, const lp_image *image,
                               float *vector);
lp_status lp_batch_add_text(lp_context *ctx, lp_batch *batch, const lp_wordpiece *wordpiece,
                            const char *text, float *vector);
