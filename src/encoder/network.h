/* A transformer's weights, in the form that the kernels take. */
#pragma once

#include "encoder/config.h"
#include "encoder/safetensors.h"
#include "kernels/encoder.h"

typedef struct lp_layer {
    lp_dense projections; /* To the queries, the keys and the values. */
    lp_dense merge, expand, contract;
    /* A model that has its norms last is read as one that has them first: a layer gets the last
     * norm of the one before, or that of the embeddings. */
    lp_norm attention_norm, hidden_norm;
} lp_layer;

typedef struct lp_network {
    lp_encoder_config config;
    lp_layer *layers;
    lp_norm last_norm;
    size_t longest; /* In tokens. All pictures have that many. */
    /* What is added to each token: its position, and all else that is the same for every input. */
    float *positions;

    size_t side;          /* Of a picture. */
    float *patch_weights; /* A row for each channel, over a patch's red, green and blue planes. */
    lp_tensor words;      /* In the file. */
} lp_network;

/* `side` is a multiple of the patch's, and counts only for pictures. */
lp_status lp_network_load(lp_context *ctx, lp_arena *arena, const lp_encoder_config *config,
                          const lp_tensors *tensors, size_t side, lp_network *network);
