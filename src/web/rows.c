/* What rows look like. None of this waits for a lock. */
#include "web/routes.h"

#include "dataset/fields.h"
#include "render/caption.h"

enum { LEAST_SIDE = 16, LARGEST_SIDE = 2048 };

typedef struct shown {
    lp_field fields[LP_MOST_SHOWN];
    size_t count, all;
} shown;

static shown choose_fields(const lp_data *data) {
    shown s;
    s.all = lp_list_fields(data, s.fields, LP_MOST_SHOWN);
    s.count = lp_min(s.all, LP_MOST_SHOWN);
    return s;
}

static bool is_searchable(const lp_data *data) {
    for (const lp_column *c = data->columns; c < data->columns + data->column_count; c++)
        if (c->cells && c->role != LP_IGNORED)
            return true;
    return lp_data_is_pictures(data);
}

lp_status lp_get_pool(lp_context *ctx, const lp_call *call) {
    const lp_session *session = call->site->session;
    const lp_data *data = session->data;
    const shown s = choose_fields(data);
    const char *kind = s.count ? "table" : data->resized ? "photos" : "bitmaps";
    json_t *fields = json_array();
    lp_number_text room;
    size_t texts = 0;
    for (size_t j = 0; j < s.count; j++) {
        const bool text = s.fields[j].column && s.fields[j].column->kind == LP_TEXT;
        texts += text;
        lp_json_push(&fields, json_pack("{s:o, s:b}", "name",
                                        lp_json_text(lp_field_name(data, s.fields[j], &room)),
                                        "text", text));
    }
    /* A name or a remark among many columns leaves it a table. */
    if (texts && s.count <= 4 * texts)
        kind = "text";
    json_auto_t *pool = json_pack(
        "{s:o, s:o, s:s?, s:s, s:o, s:o, s:o, s:o, s:o, s:b, s:b, s:i}", "source",
        lp_json_text(data->source), "answers", lp_json_text(session->path ? session->path : ""),
        "annotator", session->log.annotator, "kind", kind, "rows", lp_json_count(data->values.rows),
        "columns", lp_json_count(s.all), "fields", fields, "height",
        lp_json_count(call->site->painter.height), "width",
        lp_json_count(call->site->painter.width), "named",
        lp_data_is_pictures(data) || *lp_row_caption(data, 0).text, "searchable",
        is_searchable(data), "most_rows", LP_MOST_LISTED);
    return lp_json_print(ctx, call->reply, pool);
}

/* [row, ...] gives one picture, with the rows below each other. */
lp_status lp_get_pictures(lp_context *ctx, const lp_call *call) {
    const lp_painter *painter = &call->site->painter;
    size_t rows[LP_MOST_LISTED], count;
    LP_TRY(lp_call_rows(ctx, call, rows, &count));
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

/* [row, side] gives its picture in its own shape, sharp up to that size, for the browser to decode.
 */
lp_status lp_get_photo(lp_context *ctx, const lp_call *call) {
    const size_t side = (size_t)json_integer_value(json_array_get(call->arguments, 1));
    size_t row;
    LP_TRY(lp_call_row(ctx, call, json_array_get(call->arguments, 0), &row));
    if (side < LEAST_SIDE || side > LARGEST_SIDE)
        return lp_call_malformed(ctx);
    const lp_data *data = call->site->session->data;
    if (!lp_data_is_pictures(data))
        return LP_FAIL(ctx, LP_BAD_OPTION, "the pool is no folder of pictures");
    return lp_album_show(ctx, &data->album, row, side, call->reply);
}

/* [row, ...] gives each one's name, if it has one, and a table's cells. */
lp_status lp_get_fields(lp_context *ctx, const lp_call *call) {
    const lp_data *data = call->site->session->data;
    size_t rows[LP_MOST_LISTED], count;
    LP_TRY(lp_call_rows(ctx, call, rows, &count));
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
