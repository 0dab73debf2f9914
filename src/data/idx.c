/* IDX, the format of MNIST: a type, the size of each dimension, then the elements, big-endian. */
#include "data/formats.h"

#include "data/values.h"

#include <stdio.h>

enum { UNSIGNED_BYTES = 0x08, MOST_DIMENSIONS = 4 };

typedef struct idx {
    size_t dimensions, sizes[MOST_DIMENSIONS];
    lp_matrix elements;
} idx;

bool lp_is_idx(const lp_input *input) {
    return input->head_size >= 4 && !input->head[0] && !input->head[1] &&
           input->head[2] >= UNSIGNED_BYTES && input->head[2] <= 0x0e;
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

static lp_status read_header(lp_context *ctx, lp_input *input, idx *file) {
    size_t magic;
    LP_TRY(read_word(ctx, input, &magic));
    file->dimensions = magic & 0xff;
    if (magic >> 8 != UNSIGNED_BYTES || file->dimensions < 1 || file->dimensions > MOST_DIMENSIONS)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: cannot read IDX of type 0x%02zx in %zu dimensions",
                       input->name, magic >> 8, file->dimensions);
    double columns = 1;
    for (size_t i = 0; i < file->dimensions; i++) {
        LP_TRY(read_word(ctx, input, &file->sizes[i]));
        columns *= i ? (double)file->sizes[i] : 1;
    }
    if (file->sizes[0] > LP_MOST_ROWS || columns > LP_MOST_COLUMNS)
        return LP_FAIL(ctx, LP_BAD_INPUT,
                       "%s: claims %zu rows of %.0f values, past the limit of %d by %d",
                       input->name, file->sizes[0], columns, LP_MOST_ROWS, LP_MOST_COLUMNS);
    file->elements = (lp_matrix){LP_BYTE, file->sizes[0], (size_t)columns, NULL};
    return LP_OK;
}

static lp_status read_elements(lp_context *ctx, lp_input *input, lp_arena *arena, idx *file) {
    const size_t row_size = lp_row_size(&file->elements), size = file->elements.rows * row_size;
    lp_buffer content = {0};
    /* Asking for one byte too many also makes zlib verify the stream's checksum. */
    LP_TRY(lp_buffer_reserve(ctx, arena, &content, lp_min(size, input->most) + 1));
    LP_TRY(lp_input_read(ctx, input, content.data, lp_min(size, input->most) + 1, &content.size));
    if (content.size < size)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: cut short after %zu of its %zu rows", input->name,
                       content.size / row_size, file->elements.rows);
    if (content.size > size)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: holds more than the %zu rows that its header claims",
                       input->name, file->elements.rows);
    file->elements.values = content.data;
    return LP_OK;
}

lp_status lp_read_idx(lp_context *ctx, lp_input *input, const lp_read_options *options,
                      lp_data *data) {
    (void)options;
    idx file = {.sizes[3] = 1};
    LP_TRY(read_header(ctx, input, &file));
    if (file.dimensions == 1)
        return LP_FAIL(ctx, LP_BAD_INPUT,
                       "%s: holds %zu labels where images belong; are the files swapped?",
                       input->name, file.sizes[0]);
    LP_TRY(read_elements(ctx, input, &data->arena, &file));
    if (file.dimensions >= 3)
        data->shape = (lp_shape){file.sizes[1], file.sizes[2], file.sizes[3]};
    return lp_data_set_values(ctx, data, &file.elements);
}

lp_status lp_read_idx_labels(lp_context *ctx, lp_input *input, const lp_read_options *options,
                             lp_data *data) {
    (void)options;
    idx file = {0};
    LP_TRY(read_header(ctx, input, &file));
    if (file.elements.columns != 1)
        return LP_FAIL(ctx, LP_BAD_INPUT,
                       "%s: holds %zu images where labels belong; are the files swapped?",
                       input->name, file.sizes[0]);
    LP_SCRATCH(scratch);
    LP_TRY(read_elements(ctx, input, &scratch, &file));
    data->values.rows = file.elements.rows;
    LP_NEW(ctx, &data->arena, data->labels, file.elements.rows);
    int32_t class_after[UINT8_MAX + 1] = {0}; /* One more than each byte's class, once it is met. */
    for (size_t row = 0; row < file.elements.rows; row++) {
        const uint8_t byte = ((const uint8_t *)file.elements.values)[row];
        if (!class_after[byte]) {
            char label[4];
            snprintf(label, sizeof label, "%u", byte);
            LP_TRY(lp_classes_add(ctx, &data->arena, &data->classes, label, &class_after[byte]));
            class_after[byte]++;
        }
        data->labels[row] = class_after[byte] - 1;
    }
    return LP_OK;
}
