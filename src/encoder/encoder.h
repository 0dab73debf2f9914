/* A pretrained model, in a folder as Hugging Face publishes it. Opening one is quick: its weights
 * are only summed, and lp_network_load converts them once a row turns out to need them. */
#pragma once

#include "encoder/safetensors.h"
#include "encoder/wordpiece.h"

/* All zero is closed. */
typedef struct lp_encoder {
    const char *name; /* That finds it again: a published name, or its folder's full path. */
    uint64_t sum;     /* Of all that its vectors depend on, however its files spell that. */
    uint64_t weights_sum;
    lp_encoder_config config;
    lp_tensors tensors;
    lp_wordpiece wordpiece;
    void *mapping;
    size_t mapping_size;
    lp_arena arena;
} lp_encoder;

/* Declares an encoder that is closed at the end of the enclosing scope. */
#define LP_ENCODER(name) LP_AUTO(lp_encoder_close) lp_encoder name = {0}

/* Leaves it without a name. */
lp_status lp_encoder_open(lp_context *ctx, const char *folder, lp_encoder *encoder);
/* The same from the files' bytes, of which the weights must outlive it. */
lp_status lp_encoder_parse(lp_context *ctx, const lp_input files[LP_MODEL_FILES],
                           lp_encoder *encoder);
void lp_encoder_close(lp_encoder *encoder);

typedef struct lp_sum_text {
    char text[17];
} lp_sum_text;

lp_sum_text lp_encoder_sum(const lp_encoder *encoder);
