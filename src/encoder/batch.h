/* The transformer itself, run by one thread on a batch of pictures or texts. Their tokens lie end
 * to end, without padding, and each gets the same vector in any batch. */
#pragma once

#include "encoder/network.h"

typedef struct lp_sequence {
    size_t first, count; /* Its tokens. */
    float *vector;
} lp_sequence;

typedef struct lp_batch {
    const lp_network *network;
    const lp_encoder_kernels *kernels;
    size_t capacity, stride; /* In tokens. */
    lp_sequence *sequences;
    size_t count, tokens;
    float *states, *mixed; /* A row for each channel: of the tokens, and of what they attend to. */
    lp_head *heads;
    lp_attention attention;
    lp_panel room; /* As tall as any layer's output. */
    lp_byte_panel bytes;
} lp_batch;

lp_status lp_batch_new(lp_context *ctx, lp_arena *arena, const lp_network *network,
                       lp_batch *batch);
/* Makes room for a sequence, by running the batch if it is full. Returns the first of its columns
 * in `states`, for the caller to fill; a panel's width beyond them may be written too. */
float *lp_batch_add(lp_batch *batch, size_t tokens, float *vector);
/* Writes the vector of each sequence, with a length of 1 or else all NaN, and empties the batch. */
void lp_batch_run(lp_batch *batch);
