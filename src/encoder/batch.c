#include "encoder/batch.h"

#include "kernels/kernels.h"

#include <math.h>

/* Enough that the last panel's empty lanes cost little. */
enum { USUAL_TOKENS = 22 * LP_TOKENS };

static lp_status make_head(lp_context *ctx, lp_arena *arena, size_t channels, size_t stride,
                           lp_head *head) {
    *head = (lp_head){.channels = channels, .stride = stride};
    LP_NEW_GRID(ctx, arena, head->queries, channels, stride);
    LP_NEW_GRID(ctx, arena, head->values, channels, stride);
    LP_NEW_GRID(ctx, arena, head->query_scales, 3, stride);
    head->keys = head->queries + channels / 2 * stride;
    head->key_scales = head->query_scales + stride;
    head->value_scales = head->key_scales + stride;
    return LP_OK;
}

lp_status lp_batch_new(lp_context *ctx, lp_arena *arena, const lp_network *network,
                       lp_batch *batch) {
    const lp_encoder_config *c = &network->config;
    const size_t tallest = lp_max(3 * c->width, c->hidden);
    lp_batch b = {.network = network,
                  .kernels = lp_kernels_pick()->encoder,
                  .capacity = lp_round_up(lp_max(USUAL_TOKENS, network->longest), 2 * LP_TOKENS),
                  .room.stride = LP_TOKENS};
    b.stride = b.capacity + LP_TOKENS; /* An odd number of cache lines, so rows share no sets. */
    LP_NEW(ctx, arena, b.sequences, b.capacity);
    LP_NEW_GRID(ctx, arena, b.states, c->width, b.stride);
    LP_NEW_GRID(ctx, arena, b.mixed, c->width, b.stride);
    LP_NEW_GRID(ctx, arena, b.room.values, tallest, LP_TOKENS);
    LP_NEW_GRID(ctx, arena, b.bytes.words, tallest / 4, LP_TOKENS);
    LP_NEW_GRID(ctx, arena, b.attention.scores, network->longest + LP_BAND, LP_TOKENS);
    LP_NEW_GRID(ctx, arena, b.attention.pairs, (network->longest + LP_BAND) / 2, LP_TOKENS);
    LP_NEW(ctx, arena, b.heads, c->heads);
    for (size_t h = 0; h < c->heads; h++)
        LP_TRY(make_head(ctx, arena, c->width / c->heads, b.stride, &b.heads[h]));
    *batch = b;
    return LP_OK;
}

float *lp_batch_add(lp_batch *batch, size_t tokens, float *vector) {
    if (batch->tokens + tokens > batch->capacity)
        lp_batch_run(batch);
    const size_t first = batch->tokens;
    batch->sequences[batch->count++] =
        (lp_sequence){.first = first, .count = tokens, .vector = vector};
    batch->tokens += tokens;
    return batch->states + first;
}

static lp_panel panel_of(const lp_batch *b, float *matrix, size_t token) {
    return (lp_panel){.values = matrix + token, .stride = b->stride};
}

/* Leaves the normalised states in `bytes`. In BERT they also replace the states themselves. */
static void normalize(lp_batch *b, const lp_norm *norm, lp_panel states) {
    const lp_encoder_config *c = &b->network->config;
    const lp_panel normal = c->medium == LP_SENTENCES ? states : b->room;
    b->kernels->normalize(norm, c->width, states, normal);
    b->kernels->quantize(c->width, normal, b->room, &b->bytes);
}

static void project(lp_batch *b, const lp_layer *layer, size_t token) {
    const lp_encoder_config *c = &b->network->config;
    normalize(b, &layer->attention_norm, panel_of(b, b->states, token));
    b->kernels->dense(&layer->projections, &b->bytes, LP_STORE, b->room);
    for (size_t h = 0; h < c->heads; h++) {
        lp_panel parts[3] = {b->room, b->room, b->room};
        for (size_t i = 0; i < 3; i++)
            parts[i].values += (i * c->width + h * b->heads[h].channels) * LP_TOKENS;
        b->kernels->fill_head(&b->heads[h], token, parts);
    }
}

/* In the order of the sequences, since each overwrites the start of the next. */
static void attend(lp_batch *b, bool first_only) {
    for (size_t h = 0; h < b->network->config.heads; h++)
        for (const lp_sequence *s = b->sequences; s < b->sequences + b->count; s++) {
            lp_attention attention = b->attention;
            attention.first = s->first;
            attention.count = s->count;
            attention.queries = first_only ? 1 : s->count;
            attention.out = b->mixed + h * b->heads[h].channels * b->stride;
            b->kernels->attend(&b->heads[h], &attention);
        }
}

static void keep_first_tokens(lp_batch *b) {
    for (size_t i = 0; i < b->count; i++) {
        lp_sequence *s = &b->sequences[i];
        for (size_t at = 0; at < b->network->config.width * b->stride; at += b->stride) {
            b->states[at + i] = b->states[at + s->first];
            b->mixed[at + i] = b->mixed[at + s->first];
        }
        *s = (lp_sequence){.first = i, .count = 1, .vector = s->vector};
    }
    b->tokens = b->count;
}

static void feed_forward(lp_batch *b, const lp_layer *layer, size_t token) {
    const lp_encoder_kernels *k = b->kernels;
    const lp_panel states = panel_of(b, b->states, token);
    k->quantize(layer->merge.inputs, panel_of(b, b->mixed, token), b->room, &b->bytes);
    k->dense(&layer->merge, &b->bytes, LP_ADD, states);
    normalize(b, &layer->hidden_norm, states);
    k->dense(&layer->expand, &b->bytes, LP_STORE_GELU, b->room);
    k->quantize(layer->contract.inputs, b->room, b->room, &b->bytes);
    k->dense(&layer->contract, &b->bytes, LP_ADD, states);
}

static void pool(const lp_batch *b, const lp_sequence *s) {
    const size_t width = b->network->config.width;
    float squares = 0;
    for (size_t c = 0; c < width; c++) {
        float sum = 0;
        for (size_t t = s->first; t < s->first + s->count; t++)
            sum += b->states[c * b->stride + t];
        s->vector[c] = sum;
        squares += sum * sum;
    }
    for (size_t c = 0; c < width; c++)
        s->vector[c] /= isnormal(squares) ? sqrtf(squares) : NAN;
}

void lp_batch_run(lp_batch *batch) {
    const lp_network *n = batch->network;
    for (size_t i = 0; i < n->config.layers; i++) {
        const bool first_only = n->config.first_token && i + 1 == n->config.layers;
        for (size_t token = 0; token < batch->tokens; token += LP_TOKENS)
            project(batch, &n->layers[i], token);
        attend(batch, first_only);
        if (first_only)
            keep_first_tokens(batch);
        for (size_t token = 0; token < batch->tokens; token += LP_TOKENS)
            feed_forward(batch, &n->layers[i], token);
    }
    for (size_t token = 0; token < batch->tokens; token += LP_TOKENS) {
        const lp_panel states = panel_of(batch, batch->states, token);
        batch->kernels->normalize(&n->last_norm, n->config.width, states, states);
    }
    for (size_t i = 0; i < batch->count; i++)
        pool(batch, &batch->sequences[i]);
    batch->count = batch->tokens = 0;
}
