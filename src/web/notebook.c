#include "web/notebook.h"

#include "dataset/fields.h"
#include "render/sheet.h"
#include "web/server.h"

static lp_status check_row(lp_context *ctx, const lp_data *data, size_t row) {
    if (row < data->values.rows)
        return LP_OK;
    return LP_FAIL(ctx, LP_BAD_INPUT, "%s: has no row %zu", data->source, row);
}

lp_status lp_notebook_fields(lp_context *ctx, const lp_data *data, size_t row,
                             lp_field_viewer *show) {
    LP_TRY(check_row(ctx, data, row));
    LP_SCRATCH(scratch);
    const size_t count = lp_list_fields(data, NULL, 0);
    lp_field *fields;
    LP_NEW(ctx, &scratch, fields, count);
    lp_list_fields(data, fields, count);
    for (size_t i = 0; i < count; i++) {
        lp_number_text name, cell;
        show(lp_field_name(data, fields[i], &name), lp_field_cell(data, fields[i], row, &cell));
    }
    return LP_OK;
}

lp_status lp_notebook_sheet(lp_context *ctx, const lp_data *data, const int32_t *rows, size_t count,
                            lp_png_viewer *show) {
    for (size_t i = 0; i < count; i++)
        LP_TRY(check_row(ctx, data, (size_t)rows[i]));
    LP_SCRATCH(scratch);
    lp_buffer png = {0};
    LP_TRY(lp_sheet_draw(ctx, &scratch, data, rows, count, &png));
    show(png.data, png.size);
    return LP_OK;
}

lp_status lp_page_open(lp_context *ctx, lp_session *session, const char *classes, uint16_t port,
                       lp_page **page) {
    static char *const command[] = {"labelprop.Session", NULL};
    if (!session->path)
        return LP_FAIL(ctx, LP_BAD_OPTION,
                       "the page saves each answer as it is given, so its session needs an "
                       "`answers` file");
    LP_TRY(lp_output_check(ctx, session->path, false));
    LP_TRY(lp_session_offer(ctx, session, classes));
    LP_TRY(lp_session_begin(ctx, session, false));
    /* The page outlives this call, and so the caller's callbacks. */
    lp_context quiet = {.seed = ctx->seed, .threads = ctx->threads};
    LP_TRY(lp_context_adopt(ctx, &quiet, lp_server_start(&quiet, session, port, command, page)));
    lp_server_ready(*page);
    return LP_OK;
}

const char *lp_page_address(const lp_page *page) {
    return lp_server_address(page);
}

void lp_page_free(lp_page *page) {
    lp_server_free(page);
}
