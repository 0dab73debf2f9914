#include "encoder/network.h"

#include "encoder/cubic.h"
#include "kernels/kernels.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* What the two families call the parts of a layer. */
static const struct family {
    const char *prefix; /* Of all names, in a model that was saved with a head. */
    const char *projections[3], *expand, *contract, *norms[2], *gains[2];
} families[] = {
    [LP_PICTURES] = {.prefix = "dinov2.",
                     .projections = {"attention.attention.query", "attention.attention.key",
                                     "attention.attention.value"},
                     .expand = "mlp.fc1",
                     .contract = "mlp.fc2",
                     .norms = {"norm1", "norm2"},
                     .gains = {"layer_scale1", "layer_scale2"}},
    [LP_SENTENCES] = {
        .prefix = "bert.",
        .projections = {"attention.self.query", "attention.self.key", "attention.self.value"},
        .expand = "intermediate.dense",
        .contract = "output.dense",
        .norms = {"attention.output.LayerNorm", "output.LayerNorm"}}};

typedef struct loader {
    lp_context *ctx;
    lp_arena *arena;
    lp_arena scratch;
    const lp_encoder_config *config;
    const lp_tensors *tensors;
    const char *prefix;
    char scope[32]; /* What the next names begin with. */
} loader;

static void release_loader(loader *l) {
    lp_arena_clear(&l->scratch);
}

static lp_status find(loader *l, const char *part, const char *leaf, size_t rows, size_t columns,
                      lp_tensor *tensor) {
    char name[128];
    snprintf(name, sizeof name, "%s%s%s%s", l->prefix, l->scope, part, leaf);
    return lp_tensors_get(l->ctx, l->tensors, name, rows, columns, tensor);
}

static lp_status check_finite(loader *l, const char *part, const float *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!isfinite(values[i]))
            return LP_FAIL(l->ctx, LP_BAD_INPUT, "%s: damaged: %s%s is not finite",
                           l->tensors->name, l->scope, part);
    return LP_OK;
}

static lp_status read_floats(loader *l, lp_arena *arena, const char *part, const char *leaf,
                             size_t rows, size_t columns, float **values) {
    lp_tensor tensor;
    LP_TRY(find(l, part, leaf, rows, columns, &tensor));
    LP_NEW_GRID(l->ctx, arena, *values, rows, columns);
    lp_tensor_rows(&tensor, 0, rows, *values);
    return check_finite(l, part, *values, rows * columns);
}

static lp_status read_norm(loader *l, const char *part, lp_norm *norm) {
    norm->epsilon = (float)l->config->epsilon;
    LP_TRY(read_floats(l, l->arena, part, ".weight", 1, l->config->width, &norm->gains));
    return read_floats(l, l->arena, part, ".bias", 1, l->config->width, &norm->shifts);
}

/* The outputs are those of several parts, one after another. */
static lp_status read_dense(loader *l, const char *const *parts, size_t count, size_t inputs,
                            size_t each, lp_dense *dense) {
    enum { MOST_PARTS = 3 };
    lp_tensor weights[MOST_PARTS], biases[MOST_PARTS];
    for (size_t i = 0; i < count; i++) {
        LP_TRY(find(l, parts[i], ".weight", each, inputs, &weights[i]));
        LP_TRY(find(l, parts[i], ".bias", 1, each, &biases[i]));
    }
    *dense = (lp_dense){.inputs = inputs, .outputs = count * each};
    LP_SCRATCH(scratch);
    float *row;
    LP_NEW(l->ctx, &scratch, row, inputs);
    LP_NEW_GRID(l->ctx, l->arena, dense->weights, dense->outputs, inputs);
    LP_NEW(l->ctx, l->arena, dense->offsets, dense->outputs);
    LP_NEW(l->ctx, l->arena, dense->scales, dense->outputs);
    LP_NEW(l->ctx, l->arena, dense->biases, dense->outputs);
    const lp_encoder_kernels *kernels = lp_kernels_pick()->encoder;
    for (size_t i = 0; i < count; i++) {
        lp_tensor_rows(&biases[i], 0, 1, dense->biases + i * each);
        for (size_t output = 0; output < each; output++) {
            lp_tensor_rows(&weights[i], output, 1, row);
            kernels->set_weights(dense, i * each + output, row);
        }
        LP_TRY(check_finite(l, parts[i], dense->scales + i * each, each));
        LP_TRY(check_finite(l, parts[i], dense->biases + i * each, each));
    }
    return LP_OK;
}

static void scale_output(lp_dense *dense, size_t output, float factor) {
    dense->scales[output] *= factor;
    dense->biases[output] *= factor;
}

static lp_status apply_gains(loader *l, const char *part, lp_dense *dense) {
    float *gains;
    LP_TRY(read_floats(l, &l->scratch, part, ".lambda1", 1, dense->outputs, &gains));
    for (size_t i = 0; i < dense->outputs; i++)
        scale_output(dense, i, gains[i]);
    return LP_OK;
}

static lp_status read_layer(loader *l, size_t index, lp_network *n) {
    const lp_encoder_config *c = l->config;
    const struct family *names = &families[c->medium];
    static const char *const merge = "attention.output.dense";
    lp_layer *layer = &n->layers[index];
    snprintf(l->scope, sizeof l->scope, "encoder.layer.%d.", (int)index);
    LP_TRY(read_dense(l, names->projections, 3, c->width, c->width, &layer->projections));
    LP_TRY(read_dense(l, &merge, 1, c->width, c->width, &layer->merge));
    LP_TRY(read_dense(l, &names->expand, 1, c->width, c->hidden, &layer->expand));
    LP_TRY(read_dense(l, &names->contract, 1, c->hidden, c->width, &layer->contract));
    const float softness = (float)(M_LOG2E * sqrt((double)c->heads / (double)c->width));
    for (size_t i = 0; i < c->width; i++)
        scale_output(&layer->projections, i, softness);
    if (c->medium == LP_SENTENCES) {
        LP_TRY(read_norm(l, names->norms[0], &layer->hidden_norm));
        return read_norm(l, names->norms[1],
                         index + 1 < c->layers ? &layer[1].attention_norm : &n->last_norm);
    }
    LP_TRY(read_norm(l, names->norms[0], &layer->attention_norm));
    LP_TRY(read_norm(l, names->norms[1], &layer->hidden_norm));
    LP_TRY(apply_gains(l, names->gains[0], &layer->merge));
    return apply_gains(l, names->gains[1], &layer->contract);
}

static void add_to_rows(float *rows, size_t count, const float *row, size_t width) {
    for (size_t i = 0; i < count * width; i++)
        rows[i] += row[i % width];
}

static lp_status read_picture_ends(loader *l, size_t side, lp_network *n) {
    static const char *const patches = "embeddings.patch_embeddings.projection";
    const lp_encoder_config *c = l->config;
    const size_t grid = side / c->patch, width = c->width;
    float *positions, *first, *biases;
    LP_TRY(read_floats(l, &l->scratch, "embeddings.position_embeddings", "", 1 + c->grid * c->grid,
                       width, &positions));
    LP_TRY(read_floats(l, &l->scratch, "embeddings.cls_token", "", 1, width, &first));
    LP_TRY(read_floats(l, &l->scratch, patches, ".bias", 1, width, &biases));
    LP_TRY(read_floats(l, l->arena, patches, ".weight", width, 3 * c->patch * c->patch,
                       &n->patch_weights));
    n->side = side;
    n->longest = 1 + grid * grid;
    LP_NEW_GRID(l->ctx, l->arena, n->positions, n->longest, width);
    LP_TRY(lp_cubic_resample(l->ctx, LP_CUBIC_TORCH,
                             &(lp_matrix){LP_FLOAT, c->grid, c->grid * width, positions + width},
                             (lp_shape){grid, grid, width}, grid, n->positions + width));
    add_to_rows(n->positions, 1, positions, width);
    add_to_rows(n->positions, 1, first, width);
    add_to_rows(n->positions + width, grid * grid, biases, width);
    return read_norm(l, "layernorm", &n->last_norm);
}

static lp_status read_text_ends(loader *l, lp_network *n) {
    const lp_encoder_config *c = l->config;
    float *types;
    LP_TRY(find(l, "embeddings.word_embeddings", ".weight", c->words, c->width, &n->words));
    LP_TRY(read_floats(l, l->arena, "embeddings.position_embeddings", ".weight", c->positions,
                       c->width, &n->positions));
    LP_TRY(read_floats(l, &l->scratch, "embeddings.token_type_embeddings", ".weight",
                       c->token_types, c->width, &types));
    n->longest = c->longest;
    add_to_rows(n->positions, n->longest, types, c->width);
    return read_norm(l, "embeddings.LayerNorm", &n->layers[0].attention_norm);
}

lp_status lp_network_load(lp_context *ctx, lp_arena *arena, const lp_encoder_config *config,
                          const lp_tensors *tensors, size_t side, lp_network *network) {
    const char *prefix = families[config->medium].prefix;
    char name[128];
    snprintf(name, sizeof name, "%sencoder.layer.0.attention.output.dense.bias", prefix);
    LP_AUTO(release_loader)
    loader l = {.ctx = ctx,
                .arena = arena,
                .config = config,
                .tensors = tensors,
                .prefix = lp_tensors_have(tensors, name) ? prefix : ""};
    *network = (lp_network){.config = *config};
    LP_NEW(ctx, arena, network->layers, config->layers);
    LP_TRY(config->medium == LP_PICTURES ? read_picture_ends(&l, side, network)
                                         : read_text_ends(&l, network));
    for (size_t i = 0; i < config->layers; i++)
        LP_TRY(read_layer(&l, i, network));
    return LP_OK;
}
