#include "io/extras.h"

#include "base/files/names.h"
#include "dataset/columns.h"
#include "dataset/identity/identity.h"
#include "io/label_file.h"

static lp_status check_vectors(lp_context *ctx, const lp_data *file) {
    if (lp_data_is_pictures(file) || !file->values.columns || lp_data_has_categories(file))
        return LP_FAIL(ctx, LP_BAD_INPUT,
                       "%s: embeddings are rows of numbers, beside at most an id", file->source);
    return file->has_gaps
               ? LP_FAIL(ctx, LP_BAD_INPUT, "%s: embeddings can have no gaps or NaN", file->source)
               : LP_OK;
}

/* Gives each row its vector. */
static lp_status join_vectors(lp_context *ctx, const lp_data *file, lp_data *data) {
    LP_SCRATCH(scratch);
    lp_join join;
    int32_t *rows;
    LP_TRY(check_vectors(ctx, file));
    LP_TRY(lp_join_rows(ctx, &scratch, data, file, "vectors", &join));
    LP_NEW(ctx, &scratch, rows, data->values.rows);
    const char *const *names = lp_row_names(data);
    for (size_t row = 0; row < data->values.rows; row++) {
        if (join.lines[row] == LP_UNMATCHED)
            return LP_FAIL(ctx, LP_BAD_INPUT, "%s: has no vector for row %zu of %s%s%.80s",
                           file->source, row, data->source, names ? ", " : "",
                           names ? names[row] : "");
        rows[row] = (int32_t)join.lines[row];
    }
    LP_TRY(lp_data_subset(ctx, file, rows, data->values.rows, &data->embeddings));
    return lp_buffer_append(ctx, &data->arena, &data->files, file->files.data, file->files.size);
}

static lp_status attach_embeddings(lp_context *ctx, const lp_read_options *options,
                                   const lp_form *like, lp_data *data) {
    const lp_read_options plain = {.shape = {.channels = 1},
                                   .no_labels = true,
                                   .by_position = options->by_position,
                                   .encoding = options->encoding};
    LP_AUTO(lp_data_release) lp_data *file = NULL;
    LP_TRY(like ? lp_data_read_like(ctx, options->embeddings, &plain, like, &file)
                : lp_data_read(ctx, options->embeddings, &plain, &file));
    LP_TRY(join_vectors(ctx, file, data));
    if (!data->test)
        return LP_OK;
    if (file->test)
        return join_vectors(ctx, file->test, data->test);
    if (options->test)
        return LP_FAIL(
            ctx, LP_BAD_INPUT,
            "%s: has no vectors for the test set; save x_train and x_test in one NPZ file",
            file->source);
    lp_note(ctx, "%s: has no x_test, so the test set of %s is left out", file->source,
            data->source);
    lp_data_free(LP_TAKE(data->test));
    return LP_OK;
}

lp_status lp_attach_extras(lp_context *ctx, const lp_read_options *options, const lp_form *like,
                           lp_data *data) {
    if (options->embeddings)
        LP_TRY(attach_embeddings(ctx, options, like, data));
    if (!options->edges)
        return LP_OK;
    if (like && (like->columns || like->other_count)) {
        lp_note(ctx, "a model labels each row by its own features; `edges` count only in a pool");
        return LP_OK;
    }
    LP_INPUT(input);
    LP_TRY(lp_input_open(ctx, options->edges, &input));
    LP_TRY(lp_data_add_input(ctx, data, options->edges));
    return lp_attach_edges(ctx, &input, options, data);
}
