/* What rows look like. None of this waits for a lock. */
#include "web/routes.h"

#include "dataset/fields.h"
#include "render/caption.h"

enum { MOST_ROWS = 64, MOST_FIELDS = 200 };

typedef struct shown {
    lp_field fields[MOST_FIELDS];
    size_t count, all;
} shown;

static shown choose_fields(const lp_data *data) {
    shown s;
    s.all = lp_list_fields(data, s.fields, MOST_FIELDS);
    s.count = lp_min(s.all, MOST_FIELDS);
    return s;
}

lp_status lp_get_pool(lp_context *ctx, const lp_call *call) {
    const lp_session *session = call->site->session;
    const lp_data *data = session->data;
    json_t *fields = json_array();
    const shown s = choose_fields(data);
    lp_number_text room;
    for (size_t j = 0; j < s.count; j++)
        lp_json_push(&fields, lp_json_text(lp_field_name(data, s.fields[j], &room)));
    json_auto_t *pool = json_pack(
        "{s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:b, s:b}", "source", lp_json_text(data->source),
        "answers", lp_json_text(session->path), "rows", lp_json_count(data->values.rows), "columns",
        lp_json_count(lp_max(s.all, data->values.columns)), "fields", fields, "height",
        lp_json_count(call->site->painter.height), "width",
        lp_json_count(call->site->painter.width), "photos", data->resized > 0, "named",
        lp_data_is_pictures(data) || *lp_row_caption(data, 0).text);
    return lp_json_print(ctx, call->reply, pool);
}

static lp_status list_rows(lp_context *ctx, const lp_call *call, size_t rows[MOST_ROWS],
                           size_t *count) {
    *count = json_array_size(call->arguments);
    if (!*count || *count > MOST_ROWS)
        return LP_FAIL(ctx, LP_BAD_OPTION, "list from 1 to %d rows", MOST_ROWS);
    for (size_t i = 0; i < *count; i++)
        LP_TRY(lp_call_row(ctx, call, json_array_get(call->arguments, i), &rows[i]));
    return LP_OK;
}

/* [row, ...] gives one picture, with the rows below each other. */
lp_status lp_get_pictures(lp_context *ctx, const lp_call *call) {
    const lp_painter *painter = &call->site->painter;
    size_t rows[MOST_ROWS], count;
    LP_TRY(list_rows(ctx, call, rows, &count));
    LP_SCRATCH(scratch);
    lp_canvas canvas;
    lp_buffer png = {0};
    LP_TRY(lp_canvas_new(ctx, &scratch, count * painter->height, painter->width, &canvas));
    for (size_t i = 0; i < count; i++)
        lp_paint_row(painter, rows[i], 1, &canvas, i * painter->height, 0);
    LP_TRY(lp_canvas_encode(ctx, &scratch, &canvas, &png));
    fwrite(png.data, 1, png.size, call->reply);
    return LP_OK;
}

/* A row's number gives its picture in its own shape, for the browser to decode. */
lp_status lp_get_photo(lp_context *ctx, const lp_call *call) {
    size_t row;
    LP_TRY(lp_call_row(ctx, call, call->arguments, &row));
    const lp_data *data = call->site->session->data;
    if (!lp_data_is_pictures(data))
        return LP_FAIL(ctx, LP_BAD_OPTION, "the pool is no folder of pictures");
    return lp_album_show(ctx, &data->album, row, call->reply);
}

/* [row, ...] gives each one's name, if it has one, and a table's cells. */
lp_status lp_get_fields(lp_context *ctx, const lp_call *call) {
    const lp_data *data = call->site->session->data;
    size_t rows[MOST_ROWS], count;
    LP_TRY(list_rows(ctx, call, rows, &count));
    json_auto_t *list = json_array();
    const shown s = choose_fields(data);
    lp_number_text room;
    for (size_t i = 0; i < count; i++) {
        json_t *values = json_array();
        for (size_t j = 0; j < s.count; j++)
            lp_json_push(&values, lp_json_text(lp_field_cell(data, s.fields[j], rows[i], &room)));
        const lp_caption name = lp_row_caption(data, rows[i]);
        lp_json_push(&list,
                     json_pack("{s:o, s:o}", "name", lp_json_text(name.text), "values", values));
    }
    return lp_json_print(ctx, call->reply, list);
}
