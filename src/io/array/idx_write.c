#include "io/writers.h"

#include "io/csv/csv.h"

#include <stdlib.h>

enum { BYTES = 0x08, INTS = 0x0c, FLOATS = 0x0d, DOUBLES = 0x0e };

static void put_big_endian(FILE *stream, const void *number, size_t size) {
    while (size--)
        putc_unlocked(((const uint8_t *)number)[size], stream);
}

static lp_status start_file(lp_context *ctx, lp_outputs *outputs, const char *stem, int type,
                            const size_t *sizes, size_t dimensions, FILE **stream) {
    static const char *const endings[] = {
        [BYTES] = "ubyte", [INTS] = "int", [FLOATS] = "float", [DOUBLES] = "double"};
    const char *path;
    LP_TRY(lp_format(ctx, &outputs->arena, &path, "%s-idx%zu-%s", stem, dimensions, endings[type]));
    LP_TRY(lp_outputs_open(ctx, outputs, path, stream));
    put_big_endian(*stream, &(uint32_t){(uint32_t)type << 8 | (uint32_t)dimensions}, 4);
    for (size_t i = 0; i < dimensions; i++)
        put_big_endian(*stream, &(uint32_t){(uint32_t)sizes[i]}, 4);
    return LP_OK;
}

static lp_status write_values(lp_context *ctx, lp_outputs *outputs, const char *stem,
                              const lp_data *part) {
    const lp_matrix *values = &part->values;
    const int type = values->type == LP_BYTE ? BYTES : part->origin ? DOUBLES : FLOATS;
    size_t sizes[4];
    FILE *stream;
    LP_TRY(start_file(ctx, outputs, stem, type, sizes, lp_export_sizes(part, sizes), &stream));
    if (type == BYTES)
        fwrite(values->values, values->columns, values->rows, stream);
    for (size_t row = 0; type != BYTES && row < values->rows; row++)
        for (size_t j = 0; j < values->columns; j++)
            if (type == DOUBLES)
                put_big_endian(stream, &(double){lp_data_value(part, row, j)}, sizeof(double));
            else
                put_big_endian(stream, lp_float_row(values, row) + j, sizeof(float));
    return LP_OK;
}

/* IDX has only numbers: other labels are numbered, and no label is -1. */
static lp_status write_labels(lp_context *ctx, lp_outputs *outputs, const char *stem,
                              const lp_data *part, const lp_classes *classes) {
    const size_t rows = part->values.rows;
    const bool numbers = lp_classes_are_numbers(classes);
    LP_SCRATCH(scratch);
    int32_t *codes;
    LP_NEW(ctx, &scratch, codes, part->classes.names.count);
    bool bytes = lp_data_labelled_rows(part) == rows;
    for (size_t i = 0; i < part->classes.names.count; i++) {
        const char *name = part->classes.names.at[i];
        codes[i] = numbers ? (int32_t)strtol(name, NULL, 10) : lp_classes_find(classes, name);
        bytes &= codes[i] <= UINT8_MAX;
    }
    FILE *stream;
    LP_TRY(start_file(ctx, outputs, stem, bytes ? BYTES : INTS, &rows, 1, &stream));
    for (size_t row = 0; row < rows; row++) {
        const int32_t code = part->labels[row] == LP_NO_CLASS ? -1 : codes[part->labels[row]];
        put_big_endian(stream, &code, bytes ? 1 : sizeof code);
    }
    return LP_OK;
}

lp_status lp_export_names(lp_context *ctx, const char *folder, const char *file, const char *title,
                          const lp_texts *names) {
    LP_OUTPUTS(outputs);
    FILE *stream;
    LP_TRY(lp_outputs_open_in(ctx, &outputs, folder, file, &stream));
    fprintf(stream, "number,%s\n", title);
    for (size_t i = 0; i < names->count; i++) {
        fprintf(stream, "%zu,", i);
        lp_csv_write(stream, names->at[i]);
        fputc('\n', stream);
    }
    return lp_outputs_commit(ctx, &outputs);
}

lp_status lp_export_idx(lp_context *ctx, const char *folder, const char *prefix,
                        const lp_data *part, const lp_classes *classes) {
    LP_OUTPUTS(outputs);
    const char *stem;
    LP_TRY(lp_format(ctx, &outputs.arena, &stem, "%s/%s-images", folder, prefix));
    LP_TRY(write_values(ctx, &outputs, stem, part));
    LP_TRY(lp_format(ctx, &outputs.arena, &stem, "%s/%s-labels", folder, prefix));
    if (part->labels)
        LP_TRY(write_labels(ctx, &outputs, stem, part, classes));
    if (!part->test && !lp_classes_are_numbers(classes)) {
        LP_TRY(lp_export_names(ctx, folder, "class-names.csv", "label", &classes->names));
        lp_note(ctx, "IDX holds only numbers; class-names.csv has the label of each");
    }
    return lp_outputs_commit(ctx, &outputs);
}
