#include "dataset/data.h"

#include "base/number.h"

#include <string.h>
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
        lp_data_free(data->embeddings);
        lp_album_close(&data->album);
        lp_arena_clear(&data->arena);
        data = test;
    }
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
    lp_classes classes = {.exact = data->classes.exact};
    for (int32_t *label = data->labels; label < data->labels + data->values.rows; label++) {
        if (*label == LP_NO_CLASS)
            continue;
        if (!after[*label]) {
            LP_TRY(lp_classes_add_exact(ctx, &data->arena, &classes, names->at[*label],
                                        &after[*label]));
            after[*label]++;
        }
        *label = after[*label] - 1;
    }
    data->classes = classes;
    return LP_OK;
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

lp_status lp_data_spare(lp_context *ctx, const lp_data *data, const lp_outputs *outputs) {
    for (const lp_data *part = data; part; part = part->test)
        LP_TRY(lp_outputs_spare_all(ctx, outputs, part->files.data,
                                    part->files.size / sizeof(lp_file_identity)));
    return LP_OK;
}

lp_status lp_data_commit(lp_context *ctx, const lp_data *data, lp_outputs *outputs) {
    LP_TRY(lp_data_spare(ctx, data, outputs));
    return lp_outputs_commit(ctx, outputs);
}

lp_status lp_data_set_encoder(lp_context *ctx, lp_data *data, const char *encoder) {
    data->encoder = NULL;
    return encoder ? lp_copy_text(ctx, &data->arena, encoder, &data->encoder) : LP_OK;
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

size_t lp_data_column_now(const lp_data *data, size_t column) {
    if (!data->transposed)
        return column;
    const lp_shape shape = data->shape;
    const size_t pixel = column / shape.channels;
    return (pixel % shape.height * shape.width + pixel / shape.height) * shape.channels +
           column % shape.channels;
}
