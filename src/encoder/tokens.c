#include "encoder/tokens.h"

#include "encoder/cubic.h"
#include "kernels/kernels.h"

/* A smaller picture is a thumbnail, cut close to its subject, and has no margin to lose. */
enum { LEAST_WITH_MARGIN = 64 };

size_t lp_scaled_side(const lp_network *network) {
    return (size_t)lround((double)network->side / network->config.crop);
}

static lp_status cut_out(lp_context *ctx, const lp_network *n, const lp_image *image,
                         float *levels) {
    const lp_shape own = image->shape;
    const size_t shorter = lp_min(own.height, own.width);
    const size_t edge = shorter < LEAST_WITH_MARGIN ? n->side : lp_scaled_side(n);
    const lp_shape scaled = {.height = own.height * edge / shorter,
                             .width = own.width * edge / shorter,
                             .channels = own.channels};
    const lp_matrix scanlines = {LP_BYTE, own.height, own.width * own.channels, image->pixels};
    return lp_cubic_resample(ctx, LP_CUBIC_PILLOW, &scanlines, scaled, n->side, levels);
}

/* A column for each patch, after an empty one for the token that stands for the whole. */
static void list_patches(const lp_network *n, const float *levels, size_t channels,
                         lp_panel patches) {
    const size_t patch = n->config.patch, grid = n->side / patch;
    for (size_t c = 0; c < 3; c++) {
        const float gain = (float)(1 / (LP_WHITE * n->config.deviation[c]));
        const float mean = (float)(LP_WHITE * n->config.mean[c]);
        for (size_t y = 0; y < n->side; y++)
            for (size_t x = 0; x < patch; x++) {
                const float *from = levels + (y * n->side + x) * channels + c % channels;
                float *to = patches.values +
                            ((c * patch + y % patch) * patch + x) * patches.stride + 1 +
                            y / patch * grid;
                for (size_t i = 0; i < grid; i++)
                    to[i] = (from[i * patch * channels] - mean) * gain;
            }
    }
}

lp_status lp_batch_add_picture(lp_context *ctx, lp_batch *batch, const lp_image *image,
                               float *vector) {
    const lp_network *n = batch->network;
    const size_t width = n->config.width, depth = 3 * n->config.patch * n->config.patch;
    LP_SCRATCH(scratch);
    float *levels;
    lp_panel patches = {.stride = lp_round_up(n->longest, LP_PAD)};
    LP_NEW_GRID(ctx, &scratch, levels, n->side * n->side, image->shape.channels);
    LP_NEW_GRID(ctx, &scratch, patches.values, depth, patches.stride);
    LP_TRY(cut_out(ctx, n, image, levels));
    list_patches(n, levels, image->shape.channels, patches);
    float *states = lp_batch_add(batch, n->longest, vector);
    lp_kernels_pick()->multiply(&(lp_product){.rows = width,
                                              .columns = patches.stride,
                                              .depth = depth,
                                              .a = n->patch_weights,
                                              .a_stride = depth,
                                              .b = patches.values,
                                              .b_stride = patches.stride,
                                              .c = states,
                                              .c_stride = batch->stride});
    for (size_t c = 0; c < width; c++)
        for (size_t t = 0; t < n->longest; t++)
            states[c * batch->stride + t] += n->positions[t * width + c];
    return LP_OK;
}

lp_status lp_batch_add_text(lp_context *ctx, lp_batch *batch, const lp_wordpiece *wordpiece,
                            const char *text, float *vector) {
    const lp_network *n = batch->network;
    const size_t width = n->config.width;
    LP_SCRATCH(scratch);
    int32_t *tokens;
    float *word;
    LP_NEW(ctx, &scratch, tokens, n->longest);
    LP_NEW(ctx, &scratch, word, width);
    const size_t count = lp_wordpiece_split(wordpiece, text, n->longest, tokens);
    float *states = lp_batch_add(batch, count, vector);
    for (size_t t = 0; t < count; t++) {
        lp_tensor_rows(&n->words, (size_t)tokens[t], 1, word);
        for (size_t c = 0; c < width; c++)
            states[c * batch->stride + t] = word[c] + n->positions[t * width + c];
    }
    return LP_OK;
}
