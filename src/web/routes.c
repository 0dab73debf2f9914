#include "web/routes.h"

#include <string.h>

extern const char lp_label_html[], lp_label_css[], lp_questions_js[], lp_store_js[],
    lp_elements_js[], lp_rows_js[], lp_classes_js[], lp_map_js[], lp_ask_js[], lp_tiles_js[],
    lp_check_js[], lp_doubts_js[], lp_result_js[], lp_views_js[], lp_actions_js[], lp_label_js[];

static const char json[] = "application/json", script[] = "text/javascript; charset=utf-8",
                  html[] = "text/html; charset=utf-8", bytes[] = "application/octet-stream";

/* The page's own links need the token too. */
static lp_status get_page(lp_context *ctx, const lp_call *call) {
    LP_UNUSED(ctx);
    static const char blank[] = "@TOKEN@";
    const char *rest = lp_label_html;
    for (const char *at; (at = strstr(rest, blank)); rest = at + strlen(blank))
        fprintf(call->reply, "%.*s%s", (int)(at - rest), rest, call->site->token);
    fputs(rest, call->reply);
    return LP_OK;
}

static const lp_route routes[] = {
    {"GET", "/", html, get_page},
    {"GET", "/label.css", "text/css; charset=utf-8", .text = lp_label_css},
    {"GET", "/questions.js", script, .text = lp_questions_js},
    {"GET", "/store.js", script, .text = lp_store_js},
    {"GET", "/elements.js", script, .text = lp_elements_js},
    {"GET", "/rows.js", script, .text = lp_rows_js},
    {"GET", "/classes.js", script, .text = lp_classes_js},
    {"GET", "/map.js", script, .text = lp_map_js},
    {"GET", "/ask.js", script, .text = lp_ask_js},
    {"GET", "/tiles.js", script, .text = lp_tiles_js},
    {"GET", "/check.js", script, .text = lp_check_js},
    {"GET", "/doubts.js", script, .text = lp_doubts_js},
    {"GET", "/result.js", script, .text = lp_result_js},
    {"GET", "/views.js", script, .text = lp_views_js},
    {"GET", "/actions.js", script, .text = lp_actions_js},
    {"GET", "/label.js", script, .text = lp_label_js},
    {"GET", "/state", json, lp_get_state},
    {"POST", "/answers", json, lp_post_answers},
    {"POST", "/withdrawals", json, lp_post_withdrawals},
    {"POST", "/decisions", json, lp_post_decisions},
    {"POST", "/rename", json, lp_post_rename},
    {"POST", "/undo", json, lp_post_undo},
    {"POST", "/more", json, lp_post_more},
    {"POST", "/follow", json, lp_post_follow},
    {"POST", "/audit", json, lp_post_audit},
    {"POST", "/find", json, lp_post_find},
    {"POST", "/mixed", json, lp_post_mixed},
    {"POST", "/list", json, lp_post_list},
    {"GET", "/pool", json, lp_get_pool},
    {"GET", "/pictures", "image/png", lp_get_pictures, .lasting = true},
    {"GET", "/photo", bytes, lp_get_photo, .lasting = true},
    {"GET", "/fields", json, lp_get_fields, .lasting = true},
    {"GET", "/map", json, lp_get_map, .lasting = true},
    {"GET", "/members", json, lp_get_members},
    {"GET", "/result", json, lp_get_result},
    {"GET", "/labels.csv", "text/csv; charset=utf-8", lp_get_labels, .download = true},
    {"GET", "/model.lp", bytes, lp_get_model, .download = true},
    {"GET", "/report.html", html, lp_get_report, .download = true},
};

const lp_route *lp_route_find(const char *method, const char *path) {
    for (size_t i = 0; i < LP_COUNT(routes); i++)
        if (strcmp(routes[i].method, method) == 0 && strcmp(routes[i].path, path) == 0)
            return &routes[i];
    return NULL;
}

lp_status lp_call_row(lp_context *ctx, const lp_call *call, const json_t *value, size_t *row) {
    *row = (size_t)json_integer_value(value);
    if (!json_is_integer(value) || *row >= call->site->session->data->values.rows)
        return LP_FAIL(ctx, LP_BAD_OPTION, "the pool has no such row");
    return LP_OK;
}

lp_status lp_call_rows(lp_context *ctx, const lp_call *call, size_t rows[LP_MOST_LISTED],
                       size_t *count) {
    *count = json_array_size(call->arguments);
    if (!*count || *count > LP_MOST_LISTED)
        return LP_FAIL(ctx, LP_BAD_OPTION, "list from 1 to %d rows", LP_MOST_LISTED);
    for (size_t i = 0; i < *count; i++)
        LP_TRY(lp_call_row(ctx, call, json_array_get(call->arguments, i), &rows[i]));
    return LP_OK;
}

const char *lp_call_text(const lp_call *call, const char *name) {
    return json_string_value(json_object_get(call->arguments, name));
}

size_t lp_call_count(const lp_call *call, const char *name) {
    const json_int_t count = json_integer_value(json_object_get(call->arguments, name));
    return count > 0 ? (size_t)count : 0;
}

json_t *lp_json_text(const char *text) {
    json_t *string = json_string(text);
    if (string)
        return string;
    char plain[256] = "";
    for (size_t i = 0; text[i] && i + 1 < sizeof plain; i++)
        plain[i] = (char)(text[i] < 0 ? '?' : text[i]);
    return json_string(plain);
}
