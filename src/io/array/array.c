#include "io/array/array.h"

#include "base/dictionary.h"
#include "base/number.h"
#include "dataset/labels.h"
#include "dataset/values.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <unistr.h>

/* Hands out rows whose elements are in this machine's byte order and in the data set's order. */
typedef struct row_reader {
    lp_input *input;
    const lp_array *array;
    size_t rows, columns, row_size;
    lp_shape shape;
    size_t *places;   /* NULL, or where each column's element lies, counted from its row's first. */
    lp_buffer stored; /* Rows as the file has them: a block, or in Fortran order all. */
    uint8_t *row;
} row_reader;

static bool is_text(const lp_array *array) {
    return array->element == LP_CODE_POINTS || array->element == LP_CHARACTERS;
}

static lp_status cut_short(lp_context *ctx, const row_reader *r, size_t rows) {
    return LP_FAIL(ctx, LP_BAD_INPUT, "%s: cut short after %zu of its %zu rows", r->input->name,
                   rows, r->rows);
}

/* PyTorch keeps an image's channels apart, before its lines. */
static bool has_channels_first(const lp_array *array) {
    return array->dimensions == 4 && array->sizes[1] <= 4 && array->sizes[3] > 4;
}

static lp_status measure(lp_context *ctx, row_reader *r) {
    const lp_array *array = r->array;
    const size_t *sizes = array->sizes;
    double columns = 1;
    for (size_t i = 1; i < array->dimensions; i++)
        columns *= (double)sizes[i];
    LP_TRY(lp_values_check_size(ctx, r->input->name, (double)sizes[0], columns));
    r->rows = sizes[0];
    r->columns = (size_t)columns;
    r->row_size = r->columns * array->element_size;
    if (has_channels_first(array))
        r->shape = (lp_shape){sizes[2], sizes[3], sizes[1]};
    else if (array->dimensions >= 3)
        r->shape = (lp_shape){sizes[1], sizes[2], array->dimensions == 4 ? sizes[3] : 1};
    const size_t room = r->input->most - lp_min(r->input->head_read, r->input->most);
    if (r->rows > room / r->row_size)
        return LP_FAIL(ctx, LP_BAD_INPUT,
                       "%s: cut short: its header claims %zu rows, and it has room for %zu",
                       r->input->name, r->rows, room / r->row_size);
    return LP_OK;
}

static lp_status find_places(lp_context *ctx, lp_arena *arena, row_reader *r) {
    const lp_array *array = r->array;
    const bool planes = has_channels_first(array);
    if (!array->fortran_order && !(planes && array->sizes[1] > 1))
        return LP_OK;
    size_t sizes[LP_MOST_DIMENSIONS], strides[LP_MOST_DIMENSIONS], stride = 1;
    for (size_t step = 0; step < LP_MOST_DIMENSIONS; step++) {
        const size_t i = array->fortran_order ? step : LP_MOST_DIMENSIONS - 1 - step;
        sizes[i] = i < array->dimensions ? array->sizes[i] : 1;
        strides[i] = stride;
        stride *= sizes[i];
    }
    const size_t outer = planes ? 2 : 1, middle = planes ? 3 : 2, inner = planes ? 1 : 3;
    LP_NEW(ctx, arena, r->places, r->columns);
    for (size_t j = 0; j < r->columns; j++)
        r->places[j] = j / sizes[inner] / sizes[middle] * strides[outer] +
                       j / sizes[inner] % sizes[middle] * strides[middle] +
                       j % sizes[inner] * strides[inner];
    LP_NEW(ctx, arena, r->row, r->row_size);
    return LP_OK;
}

static void swap_bytes(void *bytes, size_t size, size_t word) {
    for (size_t i = 0; word == 2 && i < size / 2; i++)
        ((uint16_t *)bytes)[i] = __builtin_bswap16(((uint16_t *)bytes)[i]);
    for (size_t i = 0; word == 4 && i < size / 4; i++)
        ((uint32_t *)bytes)[i] = __builtin_bswap32(((uint32_t *)bytes)[i]);
    for (size_t i = 0; word == 8 && i < size / 8; i++)
        ((uint64_t *)bytes)[i] = __builtin_bswap64(((uint64_t *)bytes)[i]);
}

/* Fills `buffer` with `count` stored rows, which start with row `first`. */
static lp_status read_stored(lp_context *ctx, lp_arena *arena, const row_reader *r, size_t first,
                             size_t count, lp_buffer *buffer) {
    const lp_array *array = r->array;
    const size_t size = count * r->row_size;
    buffer->size = 0;
    if (lp_buffer_reserve(ctx, arena, buffer, size) != LP_OK)
        return LP_FAIL(ctx, LP_NO_MEMORY, "%s: %s", r->input->name, ctx->message);
    LP_TRY(lp_input_read(ctx, r->input, buffer->data, size, &buffer->size));
    if (buffer->size < size)
        return cut_short(ctx, r, first + buffer->size / r->row_size);
    if (array->big_endian)
        swap_bytes(buffer->data, size, array->element == LP_CODE_POINTS ? 4 : array->element_size);
    return LP_OK;
}

/* Rows must be asked for in order. */
static lp_status read_row(lp_context *ctx, lp_arena *arena, row_reader *r, size_t row) {
    enum { BLOCK = 1 << 16 };
    const bool fortran = r->array->fortran_order;
    const size_t size = r->array->element_size;
    const size_t block = fortran ? r->rows : lp_ceil_div(BLOCK, r->row_size);
    if (row % block == 0)
        LP_TRY(read_stored(ctx, arena, r, row, lp_min(block, r->rows - row), &r->stored));
    uint8_t *first = (uint8_t *)r->stored.data + row % block * (fortran ? size : r->row_size);
    if (!r->places) {
        r->row = first;
        return LP_OK;
    }
    for (size_t j = 0; j < r->columns; j++)
        memcpy(r->row + j * size, first + r->places[j] * size, size);
    return LP_OK;
}

static void convert_row(const row_reader *r, double *numbers) {
#define CONVERT(element, type, to_double)                                                          \
    case (element) << 8 | sizeof(type):                                                            \
        for (size_t j = 0; j < r->columns; j++)                                                    \
            numbers[j] = to_double(((const type *)r->row)[j]);                                     \
        break
    switch (r->array->element << 8 | r->array->element_size) {
        CONVERT(LP_UNSIGNED, uint8_t, (double));
        CONVERT(LP_UNSIGNED, uint16_t, (double));
        CONVERT(LP_UNSIGNED, uint32_t, (double));
        CONVERT(LP_UNSIGNED, uint64_t, (double));
        CONVERT(LP_SIGNED, int8_t, (double));
        CONVERT(LP_SIGNED, int16_t, (double));
        CONVERT(LP_SIGNED, int32_t, (double));
        CONVERT(LP_SIGNED, int64_t, (double));
        CONVERT(LP_REAL, uint16_t, lp_from_half);
        CONVERT(LP_REAL, float, (double));
        CONVERT(LP_REAL, double, (double));
    }
#undef CONVERT
}

static lp_status read_values(lp_context *ctx, lp_arena *scratch, row_reader *r, lp_data *data) {
    const lp_array *array = r->array;
    if (is_text(array))
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: holds %zu texts where numbers belong",
                       r->input->name, r->rows);
    const bool bytes = array->element == LP_UNSIGNED && array->element_size == 1;
    const bool floats = array->element == LP_REAL && array->element_size == sizeof(float);
    lp_values_builder values = {.columns = r->columns};
    if ((bytes || floats) && !r->places) {
        values.type = bytes ? LP_BYTE : LP_FLOAT;
        values.rows = r->rows;
        LP_TRY(read_stored(ctx, &data->arena, r, 0, r->rows, &values.buffer));
    } else {
        double *numbers;
        LP_NEW(ctx, scratch, numbers, r->columns);
        LP_TRY(lp_buffer_reserve(ctx, &data->arena, &values.buffer, r->rows * r->columns));
        for (size_t row = 0; row < r->rows; row++) {
            LP_TRY(read_row(ctx, scratch, r, row));
            convert_row(r, numbers);
            LP_TRY(lp_values_add(ctx, &data->arena, &values, numbers));
        }
    }
    LP_TRY(lp_values_finish(ctx, data, &values));
    return lp_data_set_shape(ctx, data, r->shape);
}

/* `text` has room for the element and a zero: UTF-8 is never longer than UTF-32. */
static bool copy_text(const row_reader *r, uint8_t *text) {
    const size_t size = r->array->element_size;
    if (r->array->element == LP_CHARACTERS)
        text = mempcpy(text, r->row, size);
    for (size_t i = 0; r->array->element == LP_CODE_POINTS && i < size / 4; i++) {
        const int length = u8_uctomb(text, ((const uint32_t *)r->row)[i], 4);
        if (length < 0)
            return false;
        text += length;
    }
    *text = '\0';
    return true;
}

static lp_status read_text_labels(lp_context *ctx, lp_arena *scratch, row_reader *r,
                                  const lp_read_options *options, lp_data *data) {
    lp_dictionary labels = {0};
    uint8_t *text;
    LP_NEW(ctx, scratch, text, r->array->element_size + 1);
    for (size_t row = 0; row < r->rows; row++) {
        LP_TRY(read_row(ctx, scratch, r, row));
        if (!copy_text(r, text))
            return LP_FAIL(ctx, LP_BAD_INPUT, "%s: row %zu: a label is not Unicode text",
                           r->input->name, row);
        LP_TRY(lp_dictionary_add(ctx, scratch, scratch, &labels, (char *)text));
    }
    size_t row;
    const lp_status status = lp_labels_from_cells(ctx, options, &labels, data, &row);
    return status == LP_BAD_INPUT
               ? LP_FAIL(ctx, status, "%s: row %zu: %s", r->input->name, row, ctx->message)
               : status;
}

/* The place of a row's only 1 among zeros; NaN for all zeros, which is no label. */
static bool decode_one_hot(const double *numbers, size_t count, double *label) {
    *label = NAN;
    for (size_t j = 0; j < count; j++) {
        if (numbers[j] != 0 && (numbers[j] != 1 || !isnan(*label)))
            return false;
        *label = numbers[j] == 1 ? (double)j : *label;
    }
    return true;
}

/* A double does not hold every integer of 64 bits, so those are taken from the row. */
static lp_number_text spell_label(const row_reader *r, double label) {
    const lp_array *array = r->array;
    lp_number_text name;
    if (array->element_size < 8 || array->element == LP_REAL || r->columns > 1)
        return lp_write_number(label, label == floor(label)      ? 19
                                      : array->element_size == 8 ? 15
                                                                 : 7);
    if (array->element == LP_SIGNED)
        snprintf(name.text, sizeof name.text, "%" PRId64, *(const int64_t *)r->row);
    else
        snprintf(name.text, sizeof name.text, "%" PRIu64, *(const uint64_t *)r->row);
    return name;
}

/* `known` is one more than the class of each small whole number that has been met. */
static lp_status add_number(lp_context *ctx, const row_reader *r, double label, int32_t *known,
                            lp_data *data, int32_t *class) {
    const bool small = label >= 0 && label <= UINT8_MAX && label == floor(label);
    *class = small ? known[(size_t)label] - 1 : LP_NO_CLASS;
    if (isnan(label) || *class != LP_NO_CLASS)
        return LP_OK;
    LP_TRY(lp_classes_add(ctx, &data->arena, &data->classes, spell_label(r, label).text, class));
    if (small)
        known[(size_t)label] = *class + 1;
    return LP_OK;
}

static lp_status not_labels(lp_context *ctx, const row_reader *r) {
    return LP_FAIL(ctx, LP_BAD_INPUT,
                   "%s: holds %zu %s of %zu values where labels belong; are the files swapped?",
                   r->input->name, r->rows, r->shape.height ? "images" : "rows", r->columns);
}

static lp_status read_labels(lp_context *ctx, lp_arena *scratch, row_reader *r,
                             const lp_read_options *options, lp_data *data) {
    enum { LONGEST_RECORD = 8 }; /* QMNIST's. */
    const lp_array *array = r->array;
    if (r->columns > 1 && (array->dimensions > 2 || is_text(array)))
        return not_labels(ctx, r);
    data->values.rows = r->rows;
    if (is_text(array))
        return read_text_labels(ctx, scratch, r, options, data);
    double *numbers;
    int32_t known[UINT8_MAX + 1] = {0};
    LP_NEW(ctx, scratch, numbers, r->columns);
    LP_NEW(ctx, &data->arena, data->labels, r->rows);
    const bool one_hot = r->columns > 1 && !(array->class_is_first && r->columns == LONGEST_RECORD);
    for (size_t row = 0; row < r->rows; row++) {
        LP_TRY(read_row(ctx, scratch, r, row));
        convert_row(r, numbers);
        double label = numbers[0];
        if (one_hot && !decode_one_hot(numbers, r->columns, &label))
            return not_labels(ctx, r);
        const lp_status status = add_number(ctx, r, label, known, data, &data->labels[row]);
        if (status != LP_OK)
            return LP_FAIL(ctx, status, "%s: row %zu: %s", r->input->name, row, ctx->message);
    }
    return LP_OK;
}

lp_status lp_array_read(lp_context *ctx, lp_input *input, const lp_array *array,
                        const lp_request *request, lp_data *data) {
    LP_SCRATCH(scratch);
    row_reader r = {input, array};
    LP_TRY(measure(ctx, &r));
    LP_TRY(find_places(ctx, &scratch, &r));
    LP_TRY(request->labels_only ? read_labels(ctx, &scratch, &r, request->options, data)
                                : read_values(ctx, &scratch, &r, data));
    /* Reading past the end also makes zlib and libzip verify their checksums. */
    size_t more;
    LP_TRY(lp_input_read(ctx, input, &(char){0}, 1, &more));
    if (more)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: holds more than the %zu rows that its header claims",
                       input->name, r.rows);
    return LP_OK;
}

lp_status lp_array_read_list(lp_context *ctx, lp_arena *arena, lp_input *input,
                             const lp_array *array, lp_matrix *list) {
    const size_t count = array->sizes[0];
    if (array->dimensions != 1 || is_text(array) || count > input->most / array->element_size)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: is no list of numbers, or is cut short",
                       input->name);
    LP_SCRATCH(scratch);
    row_reader r = {.input = input,
                    .array = array,
                    .rows = 1,
                    .columns = count,
                    .row_size = count * array->element_size};
    LP_TRY(read_stored(ctx, &scratch, &r, 0, 1, &r.stored));
    LP_TRY(lp_matrix_new(ctx, arena, LP_DOUBLE, 1, count, list));
    r.row = r.stored.data;
    convert_row(&r, list->values);
    /* Reading past the end makes libzip verify its checksum. */
    return lp_input_read(ctx, input, &(char){0}, 1, &(size_t){0});
}
