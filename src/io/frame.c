#include "io/frame.h"

#include "dataset/labels.h"
#include "dataset/values.h"
#include "io/array/sparse.h"
#include "io/conform.h"
#include "io/csv/series.h"
#include "io/extras.h"

#include <string.h>

static const lp_read_options defaults = {0};

static lp_status take_array(lp_context *ctx, const lp_frame *frame, const lp_request *request,
                            lp_data *data) {
    const lp_matrix given = {.type = frame->type,
                             .rows = frame->rows,
                             .columns = frame->columns,
                             .values = (void *)frame->values};
    LP_TRY(lp_data_set_values(ctx, data, &given));
    /* Images are transposed where they lie, and these are the caller's. */
    if (data->values.values == given.values &&
        lp_form_transposes(request->like, request->options, false)) {
        LP_TRY(
            lp_matrix_new(ctx, &data->arena, given.type, given.rows, given.columns, &data->values));
        memcpy(data->values.values, given.values, given.rows * lp_row_size(&given));
    }
    return lp_data_set_shape(ctx, data, frame->shape);
}

static lp_status take_sparse(lp_context *ctx, const lp_frame *frame, lp_data *data) {
    LP_TRY(lp_values_check_size(ctx, data->source, (double)frame->rows, (double)frame->columns));
    if (frame->entries > INT32_MAX)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: past the limit of %d entries", data->source,
                       INT32_MAX);
    for (size_t i = 0; i < frame->entries; i++)
        if ((size_t)frame->row_of[i] >= frame->rows ||
            (size_t)frame->column_of[i] >= frame->columns)
            return LP_FAIL(ctx, LP_BAD_INPUT, "%s: entry %zu lies outside it", data->source, i);
    return lp_entries_to_values(ctx, frame, data);
}

static lp_status take_labels(lp_context *ctx, const lp_frame_column *labels,
                             const lp_read_options *options, lp_data *data) {
    LP_SCRATCH(scratch);
    lp_dictionary cells = {0};
    size_t row;
    LP_TRY(lp_series_cells(ctx, &scratch, labels, data->values.rows, data, &cells));
    data->classes = (lp_classes){0};
    const lp_status status = lp_labels_from_cells(ctx, options, &cells, data, &row);
    if (status == LP_BAD_INPUT)
        lp_explain(ctx, "%s: row %zu: %s", data->source, row, ctx->message);
    return status;
}

/* May leave something in `*data` when it fails. */
static lp_status read_rows(lp_context *ctx, const lp_frame *frame, const lp_request *request,
                           lp_data **data) {
    LP_TRY(lp_data_new(ctx, frame->name ? frame->name : "the data", data));
    LP_TRY(frame->series   ? lp_read_series(ctx, frame, request, *data)
           : frame->row_of ? take_sparse(ctx, frame, *data)
                           : take_array(ctx, frame, request, *data));
    return frame->labels ? take_labels(ctx, frame->labels, request->options, *data) : LP_OK;
}

static lp_status check_options(lp_context *ctx, const lp_read_options *options) {
    if (options->labels || options->test)
        return LP_FAIL(ctx, LP_BAD_OPTION, "rows in memory need their `%s` in memory too",
                       options->labels ? "labels" : "test");
    return lp_context_check(ctx);
}

lp_status lp_data_read_frame(lp_context *ctx, const lp_frame *frame, const lp_read_options *options,
                             lp_data **data) {
    options = options ? options : &defaults;
    LP_TRY(check_options(ctx, options));
    LP_AUTO(lp_data_release) lp_data *pool = NULL;
    LP_TRY(read_rows(ctx, frame, &(lp_request){.options = options}, &pool));
    LP_TRY(lp_conform_pool(ctx, options, pool));
    LP_TRY(lp_data_set_encoder(ctx, pool, options->encoder));
    if (frame->test) {
        lp_form form;
        LP_TRY(lp_form_of(ctx, pool, &form));
        LP_TRY(read_rows(ctx, frame->test, &(lp_request){.options = options, .like = &form},
                         &pool->test));
        LP_TRY(lp_conform_like(ctx, options, &form, "the pool", pool->test));
    }
    LP_TRY(lp_attach_extras(ctx, options, NULL, pool));
    *data = LP_TAKE(pool);
    return LP_OK;
}

lp_status lp_frame_read_like(lp_context *ctx, const lp_frame *frame, const lp_read_options *options,
                             const lp_form *like, lp_data **data) {
    options = options ? options : &defaults;
    LP_TRY(check_options(ctx, options));
    LP_AUTO(lp_data_release) lp_data *rows = NULL;
    LP_TRY(lp_form_check_embeddings(ctx, like, options->embeddings));
    /* With embeddings, it is those that must have the form. */
    const lp_request request = {.options = options, .like = options->embeddings ? NULL : like};
    LP_TRY(read_rows(ctx, frame, &request, &rows));
    if (request.like)
        LP_TRY(lp_conform_like(ctx, options, like, "the model", rows));
    LP_TRY(lp_attach_extras(ctx, options, like, rows));
    LP_TRY(lp_data_set_encoder(ctx, rows, options->encoder));
    *data = LP_TAKE(rows);
    return LP_OK;
}
