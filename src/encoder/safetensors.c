#include "encoder/safetensors.h"

#include "base/number.h"

#include <endian.h>
#include <string.h>

enum { LENGTH_SIZE = 8, LONGEST_LIST = 1 << 24 };

static const struct {
    const char *name;
    size_t size;
} types[] = {[LP_F32] = {"F32", 4}, [LP_F16] = {"F16", 2}, [LP_BF16] = {"BF16", 2}};

static bool starts_with(const uint8_t *bytes, size_t size, const char *start) {
    return size >= strlen(start) && memcmp(bytes, start, strlen(start)) == 0;
}

lp_status lp_tensors_open(lp_context *ctx, const char *name, const uint8_t *bytes, size_t size,
                          lp_tensors *tensors) {
    *tensors = (lp_tensors){.name = name};
    if (starts_with(bytes, size, "version https://git-lfs"))
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: is only a pointer to the weights; run git lfs pull",
                       name);
    if (size <= LENGTH_SIZE || bytes[LENGTH_SIZE] != '{')
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: not a safetensors file", name);
    uint64_t length;
    memcpy(&length, bytes, LENGTH_SIZE);
    length = le64toh(length);
    if (length <= lp_min(size - LENGTH_SIZE, LONGEST_LIST))
        tensors->list = json_loadb((const char *)bytes + LENGTH_SIZE, length, 0, NULL);
    if (!tensors->list)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: its list of tensors is damaged", name);
    tensors->values = bytes + LENGTH_SIZE + length;
    tensors->size = size - LENGTH_SIZE - length;
    return LP_OK;
}

void lp_tensors_close(lp_tensors *tensors) {
    json_decref(LP_TAKE(tensors->list));
}

bool lp_tensors_have(const lp_tensors *tensors, const char *name) {
    return json_object_get(tensors->list, name);
}

/* Whether the dimensions can be cut in two that make the rows and the columns. */
static bool has_size(const json_t *shape, size_t rows, size_t columns) {
    double count = 1;
    bool cut = rows == 1;
    for (size_t i = 0; i < json_array_size(shape); i++) {
        count *= (double)json_integer_value(json_array_get(shape, i));
        cut |= count == (double)rows;
    }
    return cut && count == (double)rows * (double)columns;
}

lp_status lp_tensors_get(lp_context *ctx, const lp_tensors *tensors, const char *name, size_t rows,
                         size_t columns, lp_tensor *tensor) {
    const char *type_name;
    json_t *entry = json_object_get(tensors->list, name), *shape;
    json_int_t start, end;
    if (!entry)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: lacks %s, so it is not the model of its config.json",
                       tensors->name, name);
    if (json_unpack(entry, "{s:s, s:o, s:[II]}", "dtype", &type_name, "shape", &shape,
                    "data_offsets", &start, &end) != 0 ||
        start < 0 || end < start)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: its entry for %s is damaged", tensors->name, name);
    *tensor = (lp_tensor){.columns = columns};
    while (strcmp(type_name, types[tensor->type].name) != 0)
        if (++tensor->type == LP_COUNT(types))
            return LP_FAIL(ctx, LP_BAD_INPUT, "%s: holds %s as %s, not as F32, F16 or BF16",
                           tensors->name, name, type_name);
    if (!has_size(shape, rows, columns) ||
        (uint64_t)(end - start) != (uint64_t)rows * columns * types[tensor->type].size)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: %s is not %zu x %zu, as config.json says",
                       tensors->name, name, rows, columns);
    if ((uint64_t)end > tensors->size)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: cut short; download it again", tensors->name);
    tensor->values = tensors->values + start;
    return LP_OK;
}

void lp_tensor_rows(const lp_tensor *tensor, size_t first, size_t count, float *values) {
    const uint8_t *from = tensor->values + first * tensor->columns * types[tensor->type].size;
    count *= tensor->columns;
    for (size_t i = 0; tensor->type == LP_F32 && i < count; i++) {
        uint32_t bits;
        memcpy(&bits, from + 4 * i, sizeof bits);
        memcpy(values + i, &(uint32_t){le32toh(bits)}, sizeof bits);
    }
    for (size_t i = 0; tensor->type != LP_F32 && i < count; i++) {
        const uint16_t bits = (uint16_t)(from[2 * i] | from[2 * i + 1] << 8);
        if (tensor->type == LP_F16)
            values[i] = (float)lp_from_half(bits);
        else
            memcpy(values + i, &(uint32_t){(uint32_t)bits << 16}, sizeof *values);
    }
}
