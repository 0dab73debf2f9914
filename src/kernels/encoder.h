/* The inner loops of a transformer, on 8-bit and 16-bit integers.
 *
 * Activations lie channel by channel, with the tokens along the lanes of a vector. No kernel but
 * attention looks across lanes, so a token's result does not depend on its neighbours or its place.
 *
 * Before they are rounded to 8 bits, a layer's weights and inputs are both turned by a Hadamard
 * matrix, LP_TURN channels at a time. Their product stays the same, and the few very large channels
 * that trained networks have no longer set the step for all (Ashkboos et al., QuaRot, 2024). */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    LP_TOKENS = 48,      /* Tokens that a kernel takes at once. */
    LP_TURN = 16,        /* A layer's inputs are a multiple of this, */
    LP_BAND = 8,         /* and its outputs, and the channels of a head, of this. */
    LP_WEIGHT_MOST = 64, /* So that AVX2 can add two products of bytes in 16 bits. */
    LP_WIDEST_HEAD = 256
};

/* LP_TOKENS tokens of a matrix that has a row for each channel. */
typedef struct lp_panel {
    float *values;
    size_t stride;
} lp_panel;

/* The same in bytes, which stand for (byte - 128) times their token's scale. */
typedef struct lp_byte_panel {
    uint32_t *words; /* Four channels to a word, and LP_TOKENS words to a row. */
    float scales[LP_TOKENS];
} lp_byte_panel;

typedef struct lp_dense {
    size_t inputs, outputs;
    int8_t *weights;  /* As [outputs / LP_BAND][inputs / 4][LP_BAND][4]. */
    int32_t *offsets; /* -128 times the sum of each output's weights. */
    float *scales, *biases;
} lp_dense;

typedef struct lp_norm {
    float *gains, *shifts;
    float epsilon;
} lp_norm;

typedef enum lp_finish { LP_STORE, LP_STORE_GELU, LP_ADD } lp_finish;

/* One head's view of all the tokens in a batch. Rows are `stride` tokens long, and reach a panel
 * beyond the last one. Each token has a scale for its query, its key and its value. */
typedef struct lp_head {
    size_t channels, stride;
    uint32_t *queries, *keys; /* Two channels to a word. */
    int16_t *values;
    float *query_scales, *key_scales, *value_scales;
} lp_head;

/* The first `queries` tokens of a sequence attend to all its `count`. */
typedef struct lp_attention {
    size_t first, count, queries;
    float *out;      /* With the head's stride. The rest of the last vector is overwritten too. */
    float *scores;   /* Room for count + LP_BAND rows of a panel, */
    uint32_t *pairs; /* and for half as many. */
} lp_attention;

typedef struct lp_encoder_kernels {
    /* Turns and rounds one output's weights, which it overwrites. The scale is finite only if they
     * all are. */
    void (*set_weights)(lp_dense *dense, size_t output, float *weights);
    /* `out` may be `in`, here and in the next. */
    void (*normalize)(const lp_norm *norm, size_t channels, lp_panel in, lp_panel out);
    void (*quantize)(size_t channels, lp_panel in, lp_panel room, lp_byte_panel *out);
    void (*dense)(const lp_dense *dense, const lp_byte_panel *in, lp_finish finish, lp_panel out);
    /* Rounds a panel's queries, keys and values into the head, from token `first` on. */
    void (*fill_head)(const lp_head *head, size_t first, const lp_panel parts[3]);
    /* The softmax is to base 2, and the queries are not scaled. */
    void (*attend)(const lp_head *head, const lp_attention *attention);
} lp_encoder_kernels;
