#include "io/writers.h"

#include "dataset/columns.h"

#include <stdlib.h>
#include <string.h>
#include <unistr.h>
#include <zip.h>

enum { HEADER_SIZE = 128, HEADER_AT = 10, BLOCK = 1 << 16 };

/* libzip reads the arrays only when the archive is closed, so the arena keeps them until then. */
typedef struct writer {
    zip_source_t *memory;
    zip_t *archive;
    lp_arena arena;
    const char *suffix; /* Of the current part's arrays. */
} writer;

static void release_writer(writer *w) {
    if (w->archive)
        zip_discard(w->archive);
    zip_source_free(w->memory);
    lp_arena_clear(&w->arena);
}

/* Nothing else can go wrong with an archive in memory. */
static lp_status no_memory(lp_context *ctx) {
    return LP_FAIL(ctx, LP_NO_MEMORY, "out of memory for the NPZ archive");
}

typedef struct array {
    const char *name, *type;
    size_t dimensions, sizes[4];
    const void *elements;
    size_t size;
} array;

static void make_header(const array *a, char *header) {
    memcpy(header, "\x93NUMPY\1", HEADER_AT - 2);
    header[HEADER_AT - 2] = HEADER_SIZE - HEADER_AT;
    char *next = header + HEADER_AT;
    next += sprintf(next, "{'descr': '%s', 'fortran_order': False, 'shape': (", a->type);
    for (size_t i = 0; i < a->dimensions; i++)
        next += sprintf(next, "%zu,", a->sizes[i]);
    next = stpcpy(next, ")}");
    memset(next, ' ', (size_t)(header + HEADER_SIZE - next));
    header[HEADER_SIZE - 1] = '\n';
}

void lp_export_floats(FILE *stream, const lp_matrix *floats) {
    char header[HEADER_SIZE] = {0};
    make_header(&(array){.type = "<f4", .dimensions = 2, .sizes = {floats->rows, floats->columns}},
                header);
    fwrite(header, 1, sizeof header, stream);
    fwrite(floats->values, lp_row_size(floats), floats->rows, stream);
}

static lp_status add_array(lp_context *ctx, writer *w, const array *a) {
    enum { FIXED_TIME = 946728000 }; /* So that equal data gives an equal file. */
    char *header;
    const char *name;
    LP_NEW(ctx, &w->arena, header, HEADER_SIZE);
    LP_TRY(lp_format(ctx, &w->arena, &name, "%s%s.npy", a->name, w->suffix));
    make_header(a, header);
    const zip_buffer_fragment_t pieces[] = {{(zip_uint8_t *)header, HEADER_SIZE},
                                            {(zip_uint8_t *)a->elements, a->size}};
    zip_source_t *source = zip_source_buffer_fragment(w->archive, pieces, LP_COUNT(pieces), 0);
    const zip_int64_t index = source ? zip_file_add(w->archive, name, source, 0) : -1;
    if (index < 0)
        zip_source_free(source);
    if (index < 0 || zip_set_file_compression(w->archive, (zip_uint64_t)index, ZIP_CM_STORE, 0) ||
        zip_file_set_mtime(w->archive, (zip_uint64_t)index, FIXED_TIME, 0))
        return no_memory(ctx);
    return LP_OK;
}

static lp_status add_values(lp_context *ctx, writer *w, const lp_data *part) {
    lp_matrix values = part->values;
    if (part->origin)
        LP_TRY(lp_matrix_new(ctx, &w->arena, LP_DOUBLE, values.rows, values.columns, &values));
    for (size_t row = 0; part->origin && row < values.rows; row++)
        for (size_t j = 0; j < values.columns; j++)
            ((double *)lp_row(&values, row))[j] = lp_data_value(part, row, j);
    static const char *const types[] = {[LP_BYTE] = "|u1", [LP_FLOAT] = "<f4", [LP_DOUBLE] = "<f8"};
    array a = {"x", types[values.type], .elements = values.values,
               values.rows * lp_row_size(&values)};
    a.dimensions = lp_export_sizes(part, a.sizes);
    return add_array(ctx, w, &a);
}

/* NULL stands for an empty text. */
static lp_status add_texts(lp_context *ctx, writer *w, const char *name, const char *const *texts,
                           size_t rows) {
    size_t longest = 1;
    for (size_t row = 0; row < rows; row++)
        longest = lp_max(longest, texts[row] ? strlen(texts[row]) : 0);
    uint32_t *points;
    const char *type;
    LP_NEW_GRID(ctx, &w->arena, points, rows, longest);
    LP_TRY(lp_format(ctx, &w->arena, &type, "<U%zu", longest));
    for (size_t row = 0; row < rows; row++)
        for (size_t i = 0, at = 0, size = texts[row] ? strlen(texts[row]) : 0; at < size; i++)
            at += (size_t)u8_mbtouc(&points[row * longest + i], (const uint8_t *)texts[row] + at,
                                    size - at);
    return add_array(ctx, w,
                     &(array){name, type, 1, {rows}, points, rows * longest * sizeof *points});
}

static lp_status add_labels(lp_context *ctx, writer *w, const lp_data *part) {
    const size_t rows = part->values.rows;
    const char **labels;
    LP_NEW(ctx, &w->arena, labels, rows);
    for (size_t row = 0; row < rows; row++)
        labels[row] = lp_data_label(part, row);
    if (!lp_classes_are_numbers(&part->classes))
        return add_texts(ctx, w, "y", labels, rows);
    int64_t *numbers;
    LP_NEW(ctx, &w->arena, numbers, rows);
    for (size_t row = 0; row < rows; row++)
        numbers[row] = labels[row] ? strtol(labels[row], NULL, 10) : -1;
    return add_array(ctx, w, &(array){"y", "<i8", 1, {rows}, numbers, rows * sizeof *numbers});
}

static lp_status add_part(lp_context *ctx, writer *w, const lp_data *part) {
    LP_TRY(add_values(ctx, w, part));
    if (part->labels)
        LP_TRY(add_labels(ctx, w, part));
    if (lp_data_is_pictures(part))
        return add_texts(ctx, w, "file_names", part->row_names.at, part->values.rows);
    const lp_column *id = lp_data_id(part);
    return id ? add_texts(ctx, w, "ids", id->cells, part->values.rows) : LP_OK;
}

lp_status lp_export_npz(lp_context *ctx, FILE *stream, const lp_data *data) {
    LP_AUTO(release_writer) writer w = {zip_source_buffer_create(NULL, 0, 0, NULL)};
    w.archive = w.memory ? zip_open_from_source(w.memory, ZIP_TRUNCATE, NULL) : NULL;
    if (!w.archive)
        return no_memory(ctx);
    zip_source_keep(w.memory);
    lp_texts names = {0};
    LP_TRY(lp_export_spread(ctx, &w.arena, &data, &names));
    w.suffix = "";
    if (names.count)
        LP_TRY(add_texts(ctx, &w, "column_names", names.at, names.count));
    for (const lp_data *part = data; part; part = part->test) {
        w.suffix = !data->test ? "" : part == data ? "_train" : "_test";
        LP_TRY(add_part(ctx, &w, part));
    }
    if (zip_close(w.archive) != 0)
        return no_memory(ctx);
    w.archive = NULL;
    char *block;
    LP_NEW(ctx, &w.arena, block, BLOCK);
    zip_int64_t size = zip_source_open(w.memory);
    while (size >= 0 && (size = zip_source_read(w.memory, block, BLOCK)) > 0)
        fwrite(block, 1, (size_t)size, stream);
    return size < 0 ? no_memory(ctx) : LP_OK;
}
