/* NumPy's NPY, versions 1 to 3: a Python dictionary that describes the elements, then those. */
#include "io/array/array.h"

#include <stdlib.h>
#include <string.h>

enum { VERSION_AT = 6, LENGTH_AT = 8, LONGEST_HEADER = 1 << 15, LONGEST_TEXT = 1 << 16 };

/* Where the key's value starts, or at an empty text. */
static const char *find_value(const char *header, const char *key) {
    const char *found = strstr(header, key);
    if (!found)
        return "";
    found += strlen(key);
    return found + strspn(found, "'\": ");
}

static bool parse_element(const char *type, lp_array *array) {
    if (!*type || !strchr("<>|=", type[0]) || !type[1] || type[2] < '0' || type[2] > '9')
        return false;
    const size_t size = strtoul(type + 2, NULL, 10);
    array->element = type[1] == 'b' ? LP_UNSIGNED : (lp_element)type[1];
    array->element_size = array->element == LP_CODE_POINTS ? 4 * size : size;
    array->big_endian = type[0] == '>' && array->element != LP_CHARACTERS;
    switch (array->element) {
    case LP_UNSIGNED:
    case LP_SIGNED:
        return size == 1 || size == 2 || size == 4 || size == 8;
    case LP_REAL:
        return size == 2 || size == 4 || size == 8;
    case LP_CODE_POINTS:
    case LP_CHARACTERS:
        return size > 0 && size <= LONGEST_TEXT;
    }
    return false;
}

static bool parse_sizes(const char *next, lp_array *array) {
    if (*next++ != '(')
        return false;
    while (*next >= '0' && *next <= '9' && array->dimensions < LP_MOST_DIMENSIONS) {
        char *end;
        array->sizes[array->dimensions++] = strtoul(next, &end, 10);
        next = end + strspn(end, "L, "); /* Python 2 wrote 28L. */
    }
    return *next == ')' && array->dimensions > 0;
}

static lp_status parse_header(lp_context *ctx, const char *name, const char *header,
                              lp_array *array) {
    const char *type = find_value(header, "descr"), *shape = find_value(header, "shape");
    const char *order = find_value(header, "fortran_order");
    if (*type == '[')
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: holds records with named fields; save them as CSV",
                       name);
    if (*type && type[1] == 'O')
        return LP_FAIL(ctx, LP_BAD_INPUT,
                       "%s: holds pickled Python objects, which are never loaded; convert the "
                       "array with astype(float) or astype(str)",
                       name);
    if (!*type || *shape != '(' || (*order != 'T' && *order != 'F'))
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: its NPY header is damaged", name);
    if (!parse_element(type, array))
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: cannot read elements of type %.*s", name,
                       (int)strcspn(type, "'\""), type);
    if (!parse_sizes(shape, array))
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: has the shape %.*s), not 1 to %d dimensions", name,
                       (int)strcspn(shape, ")"), shape, LP_MOST_DIMENSIONS);
    array->fortran_order = *order == 'T';
    return LP_OK;
}

lp_status lp_npy_header(lp_context *ctx, lp_input *input, lp_array *array) {
    LP_TRY(lp_input_peek(ctx, input, LONGEST_HEADER));
    if (!lp_input_starts_with(input, "\x93NUMPY"))
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: not an NPY array", input->name);
    const unsigned version = input->head_size > VERSION_AT ? input->head[VERSION_AT] : 1;
    if (version < 1 || version > 3)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: cannot read NPY of version %u", input->name,
                       version);
    const size_t start = LENGTH_AT + (version == 1 ? 2 : 4);
    size_t length = 0;
    for (size_t at = start; start <= input->head_size && at > LENGTH_AT; at--)
        length = length << 8 | input->head[at - 1];
    if (start + length > input->head_size)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: cut short inside its NPY header", input->name);

    LP_SCRATCH(scratch);
    char *header;
    LP_NEW(ctx, &scratch, header, length + 1);
    memcpy(header, input->head + start, length);
    input->head_read = start + length;
    *array = (lp_array){0};
    return parse_header(ctx, input->name, header, array);
}

lp_status lp_read_npy(lp_context *ctx, lp_input *input, const lp_request *request, lp_data *data) {
    lp_array array;
    LP_TRY(lp_npy_header(ctx, input, &array));
    data->format = "NPY";
    return lp_array_read(ctx, input, &array, request, data);
}
