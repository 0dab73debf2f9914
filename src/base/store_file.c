/* The model file, as docs/formats.md describes it. */
#include "base/store.h"

#include <string.h>
#include <zlib.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "model files are little-endian");

enum { VERSION = 2 };

static const char magic[8] = {'L', 'P', 'M', 'O', 'D', 'E', 'L', '\n'};

typedef struct file_header {
    char magic[sizeof magic];
    uint32_t version, entries;
} file_header;

typedef struct entry_header {
    char name[LP_NAME_SIZE];
    uint32_t type, rows, columns;
} entry_header;

static void write_summed(FILE *stream, const void *bytes, size_t size, uint32_t *sum) {
    fwrite(bytes, 1, size, stream);
    *sum = (uint32_t)crc32_z(*sum, bytes, size);
}

void lp_store_write(FILE *stream, const lp_store *store) {
    file_header file = {.version = VERSION, .entries = (uint32_t)lp_store_count(store)};
    memcpy(file.magic, magic, sizeof magic);
    uint32_t sum = 0;
    write_summed(stream, &file, sizeof file, &sum);
    for (size_t i = 0; i < file.entries; i++) {
        const lp_entry *entry = lp_store_entry(store, i);
        const lp_matrix *matrix = &entry->matrix;
        entry_header header = {.type = matrix->type,
                               .rows = (uint32_t)matrix->rows,
                               .columns = (uint32_t)matrix->columns};
        memcpy(header.name, entry->name, sizeof header.name);
        write_summed(stream, &header, sizeof header, &sum);
        write_summed(stream, matrix->values, matrix->rows * lp_row_size(matrix), &sum);
    }
    fwrite(&sum, sizeof sum, 1, stream);
}

static lp_status damaged(lp_context *ctx, const char *path) {
    return LP_FAIL(ctx, LP_BAD_INPUT, "%s: the model is damaged or cut short", path);
}

static lp_status parse_entries(lp_context *ctx, const char *path, const uint8_t *next,
                               const uint8_t *end, size_t count, lp_store *store) {
    for (size_t i = 0; i < count; i++) {
        entry_header header;
        if ((size_t)(end - next) < sizeof header)
            return damaged(ctx, path);
        memcpy(&header, next, sizeof header);
        next += sizeof header;
        if (header.type > LP_DOUBLE || header.name[LP_NAME_SIZE - 1])
            return damaged(ctx, path);
        const lp_matrix matrix = {header.type, header.rows, header.columns, (void *)next};
        if (matrix.rows && lp_row_size(&matrix) > (size_t)(end - next) / matrix.rows)
            return damaged(ctx, path);
        LP_TRY(lp_store_put(ctx, store, header.name, &matrix));
        next += matrix.rows * lp_row_size(&matrix);
    }
    return next == end ? LP_OK : damaged(ctx, path);
}

lp_status lp_store_read(lp_context *ctx, lp_input *input, lp_store *store) {
    const char *path = input->name;
    if (input->head_size < sizeof magic || memcmp(input->head, magic, sizeof magic) != 0)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: not a labelprop model", path);
    LP_TRY(lp_input_peek(ctx, input, SIZE_MAX));

    file_header file;
    uint32_t sum;
    if (input->head_size < sizeof file + sizeof sum)
        return damaged(ctx, path);
    const uint8_t *bytes = input->head, *end = bytes + input->head_size - sizeof sum;
    memcpy(&file, bytes, sizeof file);
    memcpy(&sum, end, sizeof sum);
    if (file.version > VERSION)
        return LP_FAIL(
            ctx, LP_BAD_INPUT,
            "%s: the model has format %u, from a newer labelprop; this one reads up to %d", path,
            file.version, VERSION);
    if (sum != crc32_z(0, bytes, (size_t)(end - bytes)))
        return damaged(ctx, path);
    return parse_entries(ctx, path, bytes + sizeof file, end, file.entries, store);
}
