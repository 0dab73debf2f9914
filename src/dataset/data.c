#include "dataset/data.h"

#include "base/number.h"
#include "base/random.h"
#include "dataset/values.h"

#include <math.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

lp_status lp_data_new(lp_context *ctx, const char *source, lp_data **data) {
    LP_AUTO(lp_data_release) lp_data *fresh = NULL;
    LP_NEW_OBJECT(ctx, fresh);
    LP_TRY(lp_copy_text(ctx, &fresh->arena, source, &fresh->source));
    *data = LP_TAKE(fresh);
    return LP_OK;
}

void lp_data_free(lp_data *data) {
    while (data) {
        lp_data *test = data->test;
        lp_arena_clear(&data->arena);
        data = test;
    }
}

lp_status lp_data_set_shape(lp_context *ctx, lp_data *data, lp_shape shape) {
    const size_t size = shape.height * shape.width * shape.channels;
    if ((shape.height || shape.width || shape.channels) && size != data->values.columns)
        return LP_FAIL(
            ctx, LP_BAD_INPUT, "%s: images of %zux%zux%zu have %zu values, but its rows have %zu",
            data->source, shape.height, shape.width, shape.channels, size, data->values.columns);
    data->shape = shape;
    if (shape.height)
        lp_values_drop_origin(data);
    return LP_OK;
}

lp_status lp_data_wrap(lp_context *ctx, const void *values, lp_type type, size_t rows,
                       size_t columns, lp_shape shape, lp_data **data) {
    LP_AUTO(lp_data_release) lp_data *wrapped = NULL;
    LP_TRY(lp_data_new(ctx, "the array", &wrapped));
    LP_TRY(lp_data_set_values(ctx, wrapped, &(lp_matrix){type, rows, columns, (void *)values}));
    LP_TRY(lp_data_set_shape(ctx, wrapped, shape));
    *data = LP_TAKE(wrapped);
    return LP_OK;
}

static lp_status copy_texts(lp_context *ctx, lp_arena *arena, const lp_texts *from, lp_texts *to) {
    for (size_t i = 0; i < from->count; i++)
        LP_TRY(lp_texts_add(ctx, arena, to, from->at[i]));
    return LP_OK;
}

/* Everything that does not depend on which rows there are. */
static lp_status copy_description(lp_context *ctx, const lp_data *data, lp_data *part) {
    lp_arena *arena = &part->arena;
    part->format = data->format;
    part->shape = data->shape;
    part->transposed = data->transposed;
    part->resized = data->resized;
    if (data->folder)
        LP_TRY(lp_copy_text(ctx, arena, data->folder, &part->folder));
    if (data->label_column)
        LP_TRY(lp_copy_text(ctx, arena, data->label_column, &part->label_column));
    LP_TRY(lp_buffer_append(ctx, arena, &part->files, data->files.data, data->files.size));
    LP_TRY(copy_texts(ctx, arena, &data->column_names, &part->column_names));
    LP_TRY(copy_texts(ctx, arena, &data->aside.names, &part->aside.names));
    LP_NEW(ctx, arena, part->aside.roles, data->aside.names.count);
    for (size_t k = 0; k < data->aside.names.count; k++)
        part->aside.roles[k] = data->aside.roles[k];
    if (data->origin) {
        LP_NEW(ctx, arena, part->origin, data->values.columns);
        memcpy(part->origin, data->origin, data->values.columns * sizeof *part->origin);
    }
    return LP_OK;
}

lp_status lp_data_subset(lp_context *ctx, const lp_data *data, const int32_t *rows, size_t count,
                         lp_data **subset) {
    LP_AUTO(lp_data_release) lp_data *part = NULL;
    LP_TRY(lp_data_new(ctx, data->source, &part));
    lp_arena *arena = &part->arena;
    LP_TRY(copy_description(ctx, data, part));
    LP_TRY(lp_rows_copy(ctx, arena, &(lp_rows){data->values, rows, count}, &part->values));
    if (data->labels)
        LP_NEW(ctx, arena, part->labels, count);
    if (data->contents)
        LP_NEW(ctx, arena, part->contents, count);
    for (size_t i = 0; i < count; i++) {
        const size_t row = (size_t)rows[i];
        if (data->contents)
            part->contents[i] = data->contents[row];
        if (data->labels)
            part->labels[i] = data->labels[row];
        if (data->row_names.count)
            LP_TRY(lp_texts_add(ctx, arena, &part->row_names, data->row_names.at[row]));
        for (size_t k = 0; k < data->aside.names.count; k++)
            LP_TRY(lp_texts_add(ctx, arena, &part->aside.cells, lp_data_aside(data, row, k)));
    }
    if (data->labels)
        LP_TRY(lp_data_rename_classes(ctx, part, &data->classes.names));
    *subset = LP_TAKE(part);
    return LP_OK;
}

lp_status lp_data_split(lp_context *ctx, const lp_data *data, size_t test_rows, uint32_t seed,
                        lp_data **split) {
    const size_t rows = data->values.rows;
    LP_SCRATCH(scratch);
    lp_random random = lp_random_seeded(seed);
    int32_t *order;
    LP_TRY(lp_random_order(ctx, &scratch, &random, rows, &order));
    LP_AUTO(lp_data_release) lp_data *pool = NULL;
    LP_TRY(lp_data_subset(ctx, data, order + test_rows, rows - test_rows, &pool));
    LP_TRY(lp_data_subset(ctx, data, order, test_rows, &pool->test));
    *split = LP_TAKE(pool);
    return LP_OK;
}

lp_status lp_data_make_labels(lp_context *ctx, lp_data *data) {
    if (data->labels)
        return LP_OK;
    LP_NEW(ctx, &data->arena, data->labels, data->values.rows);
    for (size_t row = 0; row < data->values.rows; row++)
        data->labels[row] = LP_NO_CLASS;
    return LP_OK;
}

lp_status lp_data_rename_classes(lp_context *ctx, lp_data *data, const lp_texts *names) {
    LP_SCRATCH(scratch);
    int32_t *after; /* One more than each name's new class, once it is met. */
    LP_NEW(ctx, &scratch, after, names->count);
    lp_classes classes = {0};
    for (int32_t *label = data->labels; label < data->labels + data->values.rows; label++) {
        if (*label == LP_NO_CLASS)
            continue;
        if (!after[*label]) {
            LP_TRY(lp_classes_add(ctx, &data->arena, &classes, names->at[*label], &after[*label]));
            after[*label]++;
        }
        *label = after[*label] - 1;
    }
    data->classes = classes;
    return LP_OK;
}

bool lp_data_is_index(const lp_data *data, size_t column) {
    const char *name = data->aside.names.at[column];
    if (*name && strcasecmp(name, "row") != 0 && strncmp(name, "Unnamed: ", 9) != 0)
        return false;
    double number;
    for (size_t row = 0; row < data->values.rows; row++)
        if (!lp_parse_digits(lp_data_aside(data, row, column), &number) || number != (double)row)
            return false;
    return true;
}

lp_status lp_data_add_input(lp_context *ctx, lp_data *data, const char *path) {
    struct stat about;
    if ((strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &about) : stat(path, &about)) != 0)
        return LP_OK;
    const lp_file_identity identity = {about.st_dev, about.st_ino};
    return lp_buffer_append(ctx, &data->arena, &data->files, &identity, sizeof identity);
}

bool lp_data_has_input(const lp_data *data, const char *path) {
    return data &&
           (lp_file_is_among(path, data->files.data, data->files.size / sizeof(lp_file_identity)) ||
            lp_data_has_input(data->test, path));
}

lp_status lp_data_commit(lp_context *ctx, const lp_data *data, lp_outputs *outputs) {
    for (const lp_data *part = data; part; part = part->test)
        LP_TRY(lp_outputs_spare_all(ctx, outputs, part->files.data,
                                    part->files.size / sizeof(lp_file_identity)));
    return lp_outputs_commit(ctx, outputs);
}

size_t lp_data_rows(const lp_data *data) {
    return data->values.rows;
}

const char *lp_data_label(const lp_data *data, size_t row) {
    return data->labels && data->labels[row] != LP_NO_CLASS
               ? data->classes.names.at[data->labels[row]]
               : NULL;
}

const lp_data *lp_data_test(const lp_data *data) {
    return data->test;
}

size_t lp_data_labelled_rows(const lp_data *data) {
    size_t count = 0;
    for (size_t row = 0; data->labels && row < data->values.rows; row++)
        count += data->labels[row] != LP_NO_CLASS;
    return count;
}

/* Where the value that the file had in this column is now. */
static size_t column_now(const lp_data *data, size_t column) {
    if (!data->transposed)
        return column;
    const lp_shape shape = data->shape;
    const size_t pixel = column / shape.channels;
    return (pixel % shape.height * shape.width + pixel / shape.height) * shape.channels +
           column % shape.channels;
}

/* FNV-1a over the values' bits as floats (-0 as 0), with a fold so that high bits reach low ones.
 * Answers files hold these, so the definition is fixed. */
uint64_t lp_data_fingerprint(const lp_data *data, size_t row) {
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t column = 0; column < data->values.columns; column++) {
        const float value = (float)lp_data_value(data, row, column_now(data, column)) + 0.0F;
        uint32_t bits;
        memcpy(&bits, &value, sizeof bits);
        hash = (hash ^ bits) * 0x100000001b3;
        hash ^= hash >> 32;
    }
    return hash;
}
