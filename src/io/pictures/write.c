#include "io/writers.h"

#include "base/files/paths.h"
#include "dataset/framing.h"

#include <unistd.h>

typedef char folder_name[3 * LP_LONGEST_LABEL + 1];

/* A label must not lead to another folder, or to a hidden one. */
static void name_folder(const char *label, folder_name name) {
    char *next = name;
    for (const char *at = label; *at; at++)
        if (*at == '/' || *at == '\\' || (unsigned char)*at < ' ' || (*at == '.' && at == label))
            next += sprintf(next, "%%%02X", (unsigned)*at);
        else
            *next++ = *at;
    *next = '\0';
}

/* The file itself, which has more pixels than the row. */
static lp_status copy_picture(lp_context *ctx, const char *folder, const lp_data *part,
                              size_t row) {
    LP_SCRATCH(scratch);
    const char *to, *name = lp_base_name(part->album.pictures[row].path);
    LP_TRY(lp_format(ctx, &scratch, &to, "%s/%s", folder, name));
    while (access(to, F_OK) == 0) {
        LP_TRY(lp_format(ctx, &scratch, &name, "%zu-%s", row, name));
        LP_TRY(lp_format(ctx, &scratch, &to, "%s/%s", folder, name));
    }
    LP_INPUT(input);
    LP_TRY(lp_album_file(ctx, &part->album, row, &input));
    return lp_outputs_put(ctx, to, input.head, input.head_size);
}

/* Bytes are kept as they are, and other values are spread over the levels. */
static lp_status draw_picture(lp_context *ctx, const char *folder, const lp_data *part,
                              const lp_framing *framing, size_t row) {
    LP_SCRATCH(scratch);
    uint8_t *levels = lp_row(&part->values, row);
    if (part->values.type != LP_BYTE) {
        LP_NEW(ctx, &scratch, levels, part->values.columns);
        lp_framing_levels(framing, part, row, levels);
    }
    lp_buffer png;
    LP_TRY(
        lp_image_encode(ctx, &scratch, &(lp_image){.shape = part->shape, .pixels = levels}, &png));
    const char *path;
    const int digits = snprintf(NULL, 0, "%zu", part->values.rows - 1);
    LP_TRY(lp_format(ctx, &scratch, &path, "%s/%0*zu.png", folder, digits, row));
    return lp_outputs_put(ctx, path, png.data, png.size);
}

lp_status lp_export_pictures(lp_context *ctx, const char *folder, const lp_data *part) {
    lp_framing framing;
    LP_TRY(lp_framing_learn(ctx, part, &framing));
    for (size_t row = 0; row < part->values.rows; row++) {
        LP_TRY(lp_progress(ctx, "writing pictures", (double)row / (double)part->values.rows));
        folder_name name;
        name_folder(lp_data_label(part, row) ? lp_data_label(part, row) : "unlabelled", name);
        LP_SCRATCH(scratch);
        const char *inner;
        LP_TRY(lp_format(ctx, &scratch, &inner, "%s/%s", folder, name));
        LP_TRY(part->album.pictures && !part->transposed
                   ? copy_picture(ctx, inner, part, row)
                   : draw_picture(ctx, inner, part, &framing, row));
    }
    return LP_OK;
}
