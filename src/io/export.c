#include "io/export.h"

#include "base/files/names.h"
#include "base/files/paths.h"

typedef lp_status writer(lp_context *ctx, const lp_data *data, const char *path,
                         lp_outputs *outputs);

static lp_status write_csv(lp_context *ctx, const lp_data *data, const char *path,
                           lp_outputs *outputs) {
    FILE *stream;
    if (lp_name_fits(path, "*.csv")) {
        if (data->test)
            lp_note(ctx, "the test set is left out; `format=csv` `out=FOLDER` writes both");
        LP_TRY(lp_outputs_open(ctx, outputs, path, &stream));
        return lp_export_csv(ctx, stream, data);
    }
    const char *draft;
    LP_TRY(lp_outputs_open_folder(ctx, outputs, path, &draft));
    LP_OUTPUTS(files);
    for (const lp_data *part = data; part; part = part->test) {
        LP_TRY(lp_outputs_open_in(ctx, &files, draft, part == data ? "train.csv" : "test.csv",
                                  &stream));
        LP_TRY(lp_export_csv(ctx, stream, part));
    }
    return lp_outputs_commit(ctx, &files);
}

static lp_status write_npz(lp_context *ctx, const lp_data *data, const char *path,
                           lp_outputs *outputs) {
    FILE *stream;
    LP_TRY(lp_outputs_open(ctx, outputs, path, &stream));
    return lp_export_npz(ctx, stream, data);
}

static lp_status write_idx(lp_context *ctx, const lp_data *data, const char *path,
                           lp_outputs *outputs) {
    const char *draft;
    LP_TRY(lp_outputs_open_folder(ctx, outputs, path, &draft));
    LP_SCRATCH(scratch);
    lp_texts names = {0};
    LP_TRY(lp_export_spread(ctx, &scratch, &data, &names));
    if (names.count)
        LP_TRY(lp_export_names(ctx, draft, "column-names.csv", "column", &names));
    lp_classes classes = {0}; /* Both parts must number them alike. */
    for (const lp_data *part = data; part; part = part->test)
        LP_TRY(lp_classes_add_sorted(ctx, &scratch, &classes, &part->classes));
    for (const lp_data *part = data; part; part = part->test)
        LP_TRY(lp_export_idx(ctx, draft, part == data ? "train" : "t10k", part, &classes));
    return LP_OK;
}

static lp_status write_folders(lp_context *ctx, const lp_data *data, const char *path,
                               lp_outputs *outputs) {
    if (data->shape.channels != 1 && data->shape.channels != 3)
        return LP_FAIL(ctx, LP_BAD_INPUT,
                       "%s: only grey or colour images can become pictures; `shape` says that a "
                       "table's rows are images",
                       data->source);
    const char *draft;
    LP_TRY(lp_outputs_open_folder(ctx, outputs, path, &draft));
    LP_SCRATCH(scratch);
    for (const lp_data *part = data; part; part = part->test) {
        const char *folder = draft;
        if (data->test)
            LP_TRY(
                lp_format(ctx, &scratch, &folder, "%s/%s", draft, part == data ? "train" : "test"));
        LP_TRY(lp_export_pictures(ctx, folder, part));
    }
    return LP_OK;
}

static const struct format {
    lp_choice choice;
    writer *write;
} formats[] = {
    {{"csv", "a table, or a folder with train.csv and test.csv"}, write_csv},
    {{"npz", "NumPy's archive of x and y"}, write_npz},
    {{"idx", "a folder of files like MNIST's"}, write_idx},
    {{"folders", "a folder of pictures for each class"}, write_folders},
};

const lp_choices lp_export_formats = LP_CHOICES("format", formats);

static lp_status choose_format(lp_context *ctx, const char *format, const char *path,
                               const struct format **chosen, bool *is_file) {
    if (!format)
        format = lp_name_fits(path, "*.csv") ? "csv" : lp_name_fits(path, "*.npz") ? "npz" : NULL;
    if (!format)
        return LP_FAIL(
            ctx, LP_BAD_OPTION,
            "%s ends in neither .csv nor .npz; say `format=idx`, folders or csv to write "
            "a folder",
            path);
    LP_CHOOSE(ctx, &lp_export_formats, format, *chosen);
    *is_file = (*chosen)->write == write_npz || lp_name_fits(path, "*.csv");
    return LP_OK;
}

lp_status lp_export_check(lp_context *ctx, const char *format, const char *path) {
    const struct format *chosen;
    bool is_file;
    LP_TRY(choose_format(ctx, format, path, &chosen, &is_file));
    return lp_output_check(ctx, path, !is_file);
}

lp_status lp_export(lp_context *ctx, const lp_data *data, const char *format, const char *path) {
    const struct format *chosen;
    bool is_file;
    LP_TRY(choose_format(ctx, format, path, &chosen, &is_file));
    if (!data->values.columns && chosen->write != write_csv)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: has no numbers or categories; export it as CSV",
                       data->source);
    /* It would be read as part of the source next time. */
    if (data->folder && !is_file && lp_lies_inside(path, data->source))
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: lies inside its source, %s", path, data->source);
    LP_OUTPUTS(outputs);
    LP_TRY(chosen->write(ctx, data, path, &outputs));
    LP_TRY(lp_progress(ctx, "writing", 1));
    return lp_data_commit(ctx, data, &outputs);
}
