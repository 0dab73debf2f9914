/* NumPy's NPZ: a zip archive of NPY arrays, through libzip. */
#include "io/formats.h"

#include "base/names.h"
#include "io/parts.h"

#include <string.h>
#include <zip.h>

enum { MOST_ARRAYS = 1000 };

static void close_archive(zip_t **archive) {
    if (*archive)
        zip_discard(*archive);
}

static void close_member(zip_file_t **member) {
    if (*member)
        zip_fclose(*member);
}

static lp_status fail(lp_context *ctx, const char *name, zip_error_t *error) {
    if (zip_error_code_zip(error) == ZIP_ER_MEMORY)
        return LP_FAIL(ctx, LP_NO_MEMORY, "%s: out of memory", name);
    return LP_FAIL(ctx, LP_BAD_INPUT, "%s: the zip archive is damaged or cut short (%s)", name,
                   zip_error_strerror(error));
}

/* An archive's list of contents comes last, so a pipe or a gzipped one is held in memory. */
static lp_status open_archive(lp_context *ctx, lp_input *input, zip_t **archive) {
    if (!input->seekable)
        LP_TRY(lp_input_peek(ctx, input, SIZE_MAX));
    LP_AUTO(zip_error_fini) zip_error_t error;
    zip_error_init(&error);
    zip_source_t *source = input->seekable
                               ? zip_source_file_create(input->name, 0, -1, &error)
                               : zip_source_buffer_create(input->head, input->head_size, 0, &error);
    *archive = source ? zip_open_from_source(source, ZIP_RDONLY, &error) : NULL;
    if (*archive)
        return LP_OK;
    zip_source_free(source);
    return fail(ctx, input->name, &error);
}

static lp_status read_member(lp_context *ctx, lp_input *input, void *bytes, size_t size,
                             size_t *got) {
    zip_int64_t count = 1;
    for (*got = 0; *got < size && count > 0; *got += (size_t)count) {
        count = zip_fread(input->handle, (char *)bytes + *got, size - *got);
        if (count < 0)
            return fail(ctx, input->name, zip_file_get_error(input->handle));
    }
    return LP_OK;
}

typedef struct npz {
    zip_t *archive;
    const lp_input *file;
    const lp_request *request;
} npz;

static lp_status read_array(lp_context *ctx, const npz *z, const char *member, bool attach,
                            lp_data *data) {
    zip_stat_t about;
    LP_AUTO(close_member) zip_file_t *handle = zip_fopen(z->archive, member, 0);
    if (!handle || zip_stat(z->archive, member, 0, &about) != 0)
        return fail(ctx, z->file->name, zip_get_error(z->archive));
    LP_INPUT(input);
    input.source = read_member;
    input.handle = handle;
    input.most = lp_min(lp_min(about.size, LP_MOST_BYTES), z->file->most * LP_BEST_DEFLATE_RATIO);
    LP_TRY(lp_format(ctx, &input.arena, &input.name, "%s, array %.*s", z->file->name,
                     (int)(strlen(member) - strlen(".npy")), member));
    LP_TRY(lp_input_peek(ctx, &input, sizeof "\x93NUMPY"));
    if (!lp_input_starts_with(&input, "\x93NUMPY"))
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: not an NPY array", input.name);
    return attach ? lp_attach_labels(ctx, &input, z->request->options, data)
                  : lp_read_npy(ctx, &input, z->request, data);
}

static lp_status read_part(lp_context *ctx, const npz *z, lp_part_names part, lp_data *data) {
    if (z->request->labels_only) {
        LP_TRY(read_array(ctx, z, part.labels ? part.labels : part.values, false, data));
    } else {
        LP_TRY(read_array(ctx, z, part.values, false, data));
        if (part.labels && !z->request->options->no_labels)
            LP_TRY(read_array(ctx, z, part.labels, true, data));
    }
    data->format = "NPZ";
    return LP_OK;
}

static lp_status list_arrays(lp_context *ctx, lp_arena *arena, const npz *z, lp_texts *names) {
    const char *file = z->file->name;
    for (zip_int64_t i = 0; i < zip_get_num_entries(z->archive, 0); i++) {
        const char *name = zip_get_name(z->archive, (zip_uint64_t)i, 0);
        if (!name)
            return fail(ctx, file, zip_get_error(z->archive));
        if (lp_name_fits(name, "*.npy"))
            LP_TRY(lp_texts_add(ctx, arena, names, name));
    }
    if (names->count > MOST_ARRAYS)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: has more than the limit of %d arrays", file,
                       MOST_ARRAYS);
    if (names->count)
        return LP_OK;
    return LP_FAIL(ctx, LP_BAD_INPUT, "%s: %s", file,
                   zip_name_locate(z->archive, "xl/workbook.xml", 0) >= 0
                       ? "this is an Excel workbook; save the sheet as CSV"
                       : "this zip archive holds no NumPy arrays; unpack it first");
}

lp_status lp_read_npz(lp_context *ctx, lp_input *input, const lp_request *request, lp_data *data) {
    LP_AUTO(close_archive) zip_t *archive = NULL;
    LP_TRY(open_archive(ctx, input, &archive));
    const npz z = {archive, input, request};
    LP_SCRATCH(scratch);
    lp_texts names = {0};
    LP_TRY(list_arrays(ctx, &scratch, &z, &names));
    lp_part_names pool = {names.at[0]}, test = {0};
    if (names.count == 2 && strcmp(names.at[1], "arr_1.npy") == 0)
        pool.labels = names.at[1]; /* numpy.savez(file, x, y) */
    else if (names.count > 1)
        LP_TRY(lp_parts_choose(ctx, input->name, &names, &pool, &test));
    if (!pool.values)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: none of its arrays is called x or x_train",
                       input->name);
    LP_TRY(read_part(ctx, &z, pool, data));
    if (!test.values || (request->labels_only && !test.labels))
        return LP_OK;
    LP_TRY(lp_data_new(ctx, data->source, &data->test));
    return read_part(ctx, &z, test, data->test);
}
