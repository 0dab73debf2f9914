/* IDX, the format of MNIST: a type, the size of each dimension, then the elements, big-endian. */
#include "io/array/array.h"

enum { FIRST_TYPE = 0x08, LAST_TYPE = 0x0e };

static const struct idx_type {
    lp_element element;
    size_t size;
} types[LAST_TYPE + 1] = {
    [0x08] = {LP_UNSIGNED, 1}, [0x09] = {LP_SIGNED, 1}, [0x0b] = {LP_SIGNED, 2},
    [0x0c] = {LP_SIGNED, 4},   [0x0d] = {LP_REAL, 4},   [0x0e] = {LP_REAL, 8},
};

bool lp_is_idx(const lp_input *input) {
    return input->head_size >= 3 && !input->head[0] && !input->head[1] &&
           input->head[2] >= FIRST_TYPE && input->head[2] <= LAST_TYPE;
}

static lp_status read_word(lp_context *ctx, lp_input *input, size_t *word) {
    uint8_t bytes[4];
    size_t got;
    LP_TRY(lp_input_read(ctx, input, bytes, sizeof bytes, &got));
    if (got < sizeof bytes)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: cut short inside its IDX header", input->name);
    *word = (size_t)bytes[0] << 24 | (size_t)bytes[1] << 16 | (size_t)bytes[2] << 8 | bytes[3];
    return LP_OK;
}

lp_status lp_read_idx(lp_context *ctx, lp_input *input, const lp_request *request, lp_data *data) {
    size_t magic;
    LP_TRY(read_word(ctx, input, &magic));
    const size_t type = magic >> 8, dimensions = magic & 0xff;
    if (type > LAST_TYPE || !types[type].size || dimensions < 1 || dimensions > LP_MOST_DIMENSIONS)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: cannot read IDX of type 0x%02zx in %zu dimensions",
                       input->name, type, dimensions);
    lp_array array = {types[type].element, types[type].size, .big_endian = true,
                      .class_is_first = types[type].element == LP_SIGNED, .dimensions = dimensions};
    for (size_t i = 0; i < dimensions; i++)
        LP_TRY(read_word(ctx, input, &array.sizes[i]));
    if (dimensions == 1 && !request->labels_only)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: holds %zu labels where images belong", input->name,
                       array.sizes[0]);
    data->format = "IDX";
    return lp_array_read(ctx, input, &array, request, data);
}
