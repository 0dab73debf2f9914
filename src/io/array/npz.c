/* NumPy's NPZ: a zip archive of NPY arrays. Any other zip archive may hold pictures. */
#include "io/formats.h"

#include "base/files/archive.h"
#include "base/files/names.h"
#include "io/array/array.h"
#include "io/array/sparse.h"
#include "io/parts.h"
#include "io/pictures/pictures.h"

#include <string.h>

enum { MOST_ARRAYS = 1000 };

typedef struct npz {
    lp_archive *archive;
    const lp_request *request;
    lp_texts members;
} npz;

/* The number of members, if it is none of them. */
static size_t find_member(const npz *z, const char *name) {
    size_t member = 0;
    while (member < z->members.count && strcmp(z->members.at[member], name) != 0)
        member++;
    return member;
}

static bool has_member(const npz *z, const char *name) {
    return find_member(z, name) < z->members.count;
}

/* The input's name goes to `arena`. */
static lp_status open_array(lp_context *ctx, lp_arena *arena, const npz *z, const char *name,
                            lp_input *input) {
    const size_t member = find_member(z, name);
    LP_TRY(lp_format(ctx, arena, &name, "%s, array %.*s", z->archive->name,
                     (int)(strlen(name) - strlen(".npy")), name));
    if (member == z->members.count)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: is missing", name);
    LP_TRY(lp_archive_input(ctx, z->archive, member, name, sizeof "\x93NUMPY", input));
    if (!lp_input_starts_with(input, "\x93NUMPY"))
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: not an NPY array", input->name);
    return LP_OK;
}

static lp_status read_array(lp_context *ctx, const npz *z, const char *name, bool attach,
                            lp_data *data) {
    LP_SCRATCH(scratch);
    LP_INPUT(input);
    LP_TRY(open_array(ctx, &scratch, z, name, &input));
    return attach ? lp_attach_labels(ctx, &input, z->request->options, data)
                  : lp_read_npy(ctx, &input, z->request, data);
}

static lp_status read_list(lp_context *ctx, lp_arena *arena, const npz *z, const char *name,
                           lp_matrix *list) {
    LP_INPUT(input);
    lp_array array;
    LP_TRY(open_array(ctx, arena, z, name, &input));
    LP_TRY(lp_npy_header(ctx, &input, &array));
    return lp_array_read_list(ctx, arena, &input, &array, list);
}

/* The array is one string, which ends the file, in bytes or in UTF-32. */
static lp_status read_sparse_format(lp_context *ctx, const npz *z, lp_sparse_format *format) {
    static const char *const names[] = {[LP_CSR] = "csr", [LP_CSC] = "csc", [LP_COO] = "coo"};
    enum { LONGEST = 1 << 12 };
    LP_SCRATCH(scratch);
    LP_INPUT(input);
    LP_TRY(open_array(ctx, &scratch, z, "format.npy", &input));
    LP_TRY(lp_input_peek(ctx, &input, LONGEST));
    char name[4] = "";
    for (size_t at = input.head_size, left = sizeof name - 1; at-- && left;)
        if (input.head[at])
            name[--left] = (char)input.head[at];
    for (*format = LP_CSR; *format < LP_COUNT(names); ++*format)
        if (strcmp(name, names[*format]) == 0)
            return LP_OK;
    return LP_FAIL(ctx, LP_BAD_INPUT,
                   "%s: this sparse matrix is not CSR, CSC or COO; convert it with tocsr()",
                   z->archive->name);
}

/* As scipy.sparse.save_npz writes it. */
static bool is_sparse(const npz *z, const char *values) {
    return strcmp(values, "data.npy") == 0 && has_member(z, "format.npy") &&
           has_member(z, "shape.npy");
}

static lp_status read_sparse(lp_context *ctx, const npz *z, lp_data *data) {
    LP_SCRATCH(scratch);
    lp_sparse sparse;
    LP_TRY(read_sparse_format(ctx, z, &sparse.format));
    const bool coo = sparse.format == LP_COO;
    LP_TRY(read_list(ctx, &scratch, z, "shape.npy", &sparse.shape));
    LP_TRY(read_list(ctx, &scratch, z, "data.npy", &sparse.entries));
    LP_TRY(read_list(ctx, &scratch, z, coo ? "row.npy" : "indptr.npy", &sparse.outer));
    LP_TRY(read_list(ctx, &scratch, z, coo ? "col.npy" : "indices.npy", &sparse.inner));
    return lp_sparse_to_values(ctx, &sparse, data);
}

static lp_status read_part(lp_context *ctx, const npz *z, lp_part_names part, lp_data *data) {
    const bool sparse = is_sparse(z, part.values);
    if (z->request->labels_only && sparse && !part.labels)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: holds a sparse matrix, not labels",
                       z->archive->name);
    if (z->request->labels_only) {
        LP_TRY(read_array(ctx, z, part.labels ? part.labels : part.values, false, data));
    } else {
        LP_TRY(sparse ? read_sparse(ctx, z, data) : read_array(ctx, z, part.values, false, data));
        if (part.labels && !z->request->options->no_labels)
            LP_TRY(read_array(ctx, z, part.labels, true, data));
    }
    data->format = "NPZ";
    return LP_OK;
}

static lp_status list_members(lp_context *ctx, lp_arena *arena, npz *z, lp_texts *arrays) {
    for (size_t i = 0; i < z->archive->count; i++) {
        const char *name;
        LP_TRY(lp_archive_path(ctx, arena, z->archive, i, &name));
        if (strcmp(name, "xl/workbook.xml") == 0)
            return LP_FAIL(ctx, LP_BAD_INPUT,
                           "%s: this is an Excel workbook; save the sheet as CSV",
                           z->archive->name);
        LP_TRY(lp_texts_add(ctx, arena, &z->members, name));
        if (lp_name_fits(name, "*.npy"))
            LP_TRY(lp_texts_add(ctx, arena, arrays, name));
    }
    return LP_OK;
}

lp_status lp_read_npz(lp_context *ctx, lp_input *input, const lp_request *request, lp_data *data) {
    LP_AUTO(lp_archive_release) lp_archive *archive = NULL;
    LP_TRY(lp_archive_open(ctx, input, &archive));
    npz z = {.archive = archive, .request = request};
    LP_SCRATCH(scratch);
    lp_texts names = {0};
    LP_TRY(list_members(ctx, &scratch, &z, &names));
    if (names.count < archive->count)
        LP_TRY(lp_pictures_open_archive(ctx, archive, request, data));
    if (lp_data_is_pictures(data)) {
        lp_arena_adopt(&archive->arena, &input->arena);
        return LP_OK;
    }
    if (!names.count)
        return LP_FAIL(
            ctx, LP_BAD_INPUT,
            "%s: this zip archive holds no pictures and no NumPy arrays; unpack it first",
            input->name);
    if (names.count > MOST_ARRAYS)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: has more than the limit of %d arrays", input->name,
                       MOST_ARRAYS);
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
