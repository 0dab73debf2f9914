/* Tells a file's format by its first bytes. */
#include "io/formats.h"

#include "base/files/names.h"
#include "image/image.h"

#include "io/recode.h"

#include <string.h>

static bool is_web_page(const lp_input *input) {
    size_t at = 0;
    while (at < input->head_size && input->head[at] <= ' ')
        at++;
    char start[16] = "";
    memcpy(start, input->head + at, lp_min(input->head_size - at, sizeof start - 1));
    return lp_name_fits(start, "<!doctype*|<html*|<head*|<[?]xml*");
}

static const char not_utf8[] =
    "this is UTF-16 or UTF-32, not UTF-8 text; save it as UTF-8, or say `encoding=utf-16`";

static const struct signature {
    const char *magic;
    lp_reader *read;
    const char *refusal;
} signatures[] = {
    {"\x93NUMPY", lp_read_npy},
    {"PK\3\4", lp_read_npz},
    {"\xd0\xcf\x11\xe0", NULL, "this is an Excel workbook; save the sheet as CSV"},
    {"PAR1\x15", NULL, "cannot read Parquet; save it as CSV or NPZ"},
    {"\x89HDF", NULL, "cannot read HDF5; save it as NPZ"},
    {"\x80", NULL, "cannot read Python pickles; save the arrays with numpy.savez"},
    {"BZh9", NULL, "cannot unpack bzip2; unpack it first"},
    {"\3757zXZ", NULL, "cannot unpack xz; unpack it first"},
    {"\x28\xb5\x2f\xfd", NULL, "cannot unpack zstd; unpack it first"},
    {"\x1f\x8b", NULL, "it is gzipped twice; unpack it once"},
    {"LPMODEL\n", NULL, "this is a model, not data"},
    {"version https://git-lfs", NULL, "this is a Git LFS pointer, not data; run git lfs pull"},
};

static lp_status refuse(lp_context *ctx, const lp_input *input, const char *cause) {
    return LP_FAIL(ctx, LP_BAD_INPUT, "%s: %s", input->name, cause);
}

lp_status lp_read_any(lp_context *ctx, lp_input *input, const lp_request *request, lp_data *data) {
    if (input->head_size == 0)
        return refuse(ctx, input, "the file is empty");
    if (is_web_page(input))
        return refuse(ctx, input, "this is a saved web page, not data; download it again");
    if (lp_is_idx(input))
        return lp_read_idx(ctx, input, request, data);
    for (const struct signature *s = signatures; s < signatures + LP_COUNT(signatures); s++)
        if (lp_input_starts_with(input, s->magic))
            return s->read ? s->read(ctx, input, request, data) : refuse(ctx, input, s->refusal);
    if (lp_image_type(input) || lp_image_type_of_name(input->name))
        return request->labels_only ? refuse(ctx, input, "this is a picture, not labels")
                                    : lp_read_picture(ctx, input, request, data);
    /* A labels.csv of ours is UTF-8, whatever the data that it is for. */
    const char *encoding = request->options->encoding;
    if (encoding && !(request->labels_only && lp_input_starts_with(input, "row,label,")))
        LP_TRY(lp_input_recode(ctx, input, encoding));
    if (lp_input_starts_with(input, "\xff\xfe") || lp_input_starts_with(input, "\xfe\xff"))
        return refuse(ctx, input, not_utf8);
    if (memchr(input->head, 0, input->head_size))
        return refuse(
            ctx, input,
            "this is not IDX, NPY, NPZ, a picture, or CSV in UTF-8; `encoding` names another");
    return (lp_is_prose(input, request) ? lp_read_prose : lp_read_table)(ctx, input, request, data);
}
