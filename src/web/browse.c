/* Getting about the pool: the map, the members of questions, and pages of rows. */
#include "web/routes.h"

#include "dataset/columns.h"
#include "graph/lists.h"
#include "graph/map.h"

enum { MEMBERS_SHOWN = 24, LARGEST_PAGE = 1000 };

/* ---- The map ---- */

/* Each row lies at the dot of the mapped row that is nearest to it. */
static lp_status find_dots(lp_context *ctx, lp_site *site, const int32_t **dot_of) {
    LP_HOLD(&site->map_lock);
    if (!site->dot_of) {
        const lp_prepared *prepared;
        LP_TRY(lp_session_prepared(ctx, site->session, &prepared));
        const lp_rows all = lp_all_rows(&prepared->features);
        LP_SCRATCH(scratch);
        lp_matrix dots;
        lp_lists lists;
        lp_neighbours nearest;
        LP_TRY(lp_rows_copy(ctx, &scratch,
                            &(lp_rows){all.matrix, site->mapped.index, site->mapped.count}, &dots));
        LP_TRY(
            lp_lists_build(ctx, &scratch, &(lp_rows){.matrix = dots, .count = dots.rows}, &lists));
        LP_TRY(lp_lists_nearest(ctx, &site->map_arena, &lists, &all, &nearest));
        for (size_t row = 0; row < all.count; row++)
            nearest.index[row] = lists.groups.members[nearest.index[row]];
        for (size_t dot = 0; dot < dots.rows; dot++)
            nearest.index[lp_rows_at(&site->mapped, dot)] = (int32_t)dot;
        site->dot_of = nearest.index;
    }
    *dot_of = site->dot_of;
    return LP_OK;
}

/* {x, y}, each with a number for every mapped row. */
lp_status lp_get_map(lp_context *ctx, const lp_call *call) {
    lp_rows rows = call->site->mapped;
    if (rows.matrix.columns > 2 || !rows.matrix.columns ||
        !lp_data_is_plain(call->site->session->data)) {
        const lp_prepared *prepared;
        LP_TRY(lp_session_prepared(ctx, call->site->session, &prepared));
        rows.matrix = prepared->features;
    }
    LP_SCRATCH(scratch);
    lp_map map;
    LP_TRY(lp_map_rows(ctx, &scratch, &rows, &map));
    LP_TRY(find_dots(ctx, call->site, &(const int32_t *){0}));
    json_t *x = json_array(), *y = json_array();
    for (size_t i = 0; i < rows.count; i++) {
        lp_json_push(&x, lp_json_number(map.x[i]));
        lp_json_push(&y, lp_json_number(map.y[i]));
    }
    json_auto_t *reply = json_pack("{s:o, s:o}", "x", x, "y", y);
    return lp_json_print(ctx, call->reply, reply);
}

/* Marks the rows that lie at these dots. */
static lp_status mark_area(lp_context *ctx, lp_arena *arena, const lp_call *call,
                           const json_t *dots, bool *among) {
    const int32_t *dot_of;
    bool *inside;
    LP_TRY(find_dots(ctx, call->site, &dot_of));
    LP_NEW(ctx, arena, inside, call->site->mapped.count);
    for (size_t i = 0; i < json_array_size(dots); i++) {
        const size_t dot = (size_t)json_integer_value(json_array_get(dots, i));
        if (dot >= call->site->mapped.count)
            return lp_call_malformed(ctx);
        inside[dot] = true;
    }
    for (size_t row = 0; row < call->site->session->data->values.rows; row++)
        among[row] = inside[dot_of[row]];
    return LP_OK;
}

/* ---- Members ---- */

static lp_status add_members(lp_context *ctx, const lp_site *site, const lp_members *members,
                             size_t row, json_t **list) {
    const lp_rows *mapped = &site->mapped;
    const int32_t cluster = lp_members_cluster(members, row);
    int32_t rows[MEMBERS_SHOWN];
    size_t count = 0;
    if (cluster >= 0)
        LP_TRY(lp_members_sample(ctx, members, (size_t)cluster, MEMBERS_SHOWN, rows, &count));
    const bool nearest = count < MEMBERS_SHOWN;
    if (nearest) {
        count = MEMBERS_SHOWN;
        LP_TRY(lp_session_neighbours(ctx, site->session, row, rows, &count));
    }
    json_t *sample = json_array(), *dots = json_array();
    for (size_t i = 0; i < count; i++)
        lp_json_push(&sample, json_integer(rows[i]));
    for (size_t dot = 0; cluster >= 0 && dot < mapped->count; dot++)
        if (members->cluster_of[lp_rows_at(mapped, dot)] == cluster)
            lp_json_push(&dots, lp_json_count(dot));
    const size_t size = cluster < 0 ? 1 : lp_group_size(&members->groups, (size_t)cluster);
    lp_json_push(list, json_pack("{s:b, s:o, s:o, s:o, s:o}", "nearest", nearest, "row",
                                 lp_json_count(row), "size", lp_json_count(size), "sample", sample,
                                 "mapped", dots));
    return LP_OK;
}

/* [row, ...] gives {row, size, sample, mapped: its members' dots} for each one's question.
 * Where it has few members, the sample is its `nearest` rows instead. */
lp_status lp_get_members(lp_context *ctx, const lp_call *call) {
    size_t rows[LP_MOST_LISTED], count;
    LP_TRY(lp_call_rows(ctx, call, rows, &count));
    LP_SCRATCH(scratch);
    lp_members members;
    LP_TRY(lp_session_all_members(ctx, &scratch, call->site->session, &members));
    json_auto_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        LP_TRY(add_members(ctx, call->site, &members, rows[i], &list));
    return lp_json_print(ctx, call->reply, list);
}

/* ---- Pages of rows ---- */

static bool is_set(const lp_call *call, const char *name) {
    return json_is_true(json_object_get(call->arguments, name));
}

static lp_status read_filter(lp_context *ctx, lp_arena *arena, const lp_call *call,
                             lp_filter *filter) {
    const json_t *dots = json_object_get(call->arguments, "dots"),
                 *rows = json_object_get(call->arguments, "rows");
    *filter = (lp_filter){.label = lp_call_text(call, "label"),
                          .answered = is_set(call, "answered"),
                          .unasked = is_set(call, "unasked"),
                          .unreached = is_set(call, "unreached"),
                          .text = lp_call_text(call, "text"),
                          .surest_first = is_set(call, "surest"),
                          .first = lp_call_count(call, "first")};
    if (!dots && !rows)
        return LP_OK;
    bool *among;
    LP_NEW(ctx, arena, among, call->site->session->data->values.rows);
    filter->among = among;
    for (size_t i = 0, row; i < json_array_size(rows); i++) {
        LP_TRY(lp_call_row(ctx, call, json_array_get(rows, i), &row));
        among[row] = true;
    }
    return dots ? mark_area(ctx, arena, call, dots, among) : LP_OK;
}

static lp_fit *latest_fit(lp_site *site) {
    LP_HOLD(&site->fit_lock);
    return site->fit ? lp_fit_share(site->fit) : NULL;
}

/* An lp_filter, with `count`, and with `dots` or `rows` for its `among`, gives
 * {total, rows: [{row, label, confidence}]}. */
lp_status lp_post_list(lp_context *ctx, const lp_call *call) {
    LP_SCRATCH(scratch);
    lp_filter filter;
    int32_t rows[LARGEST_PAGE];
    size_t count = lp_min(lp_call_count(call, "count"), LARGEST_PAGE), total;
    LP_TRY(read_filter(ctx, &scratch, call, &filter));
    LP_AUTO(lp_fit_release) lp_fit *fit = latest_fit(call->site);
    LP_TRY(lp_session_list(ctx, call->site->session, &filter, &fit, rows, &count, &total));
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        const size_t row = (size_t)rows[i];
        lp_json_push(&list, json_pack("{s:i, s:s?, s:o}", "row", rows[i], "label",
                                      fit ? lp_fit_label(fit, row) : NULL, "confidence",
                                      lp_json_number(fit ? lp_fit_confidence(fit, row) : NAN)));
    }
    json_auto_t *page = json_pack("{s:o, s:o}", "total", lp_json_count(total), "rows", list);
    return lp_json_print(ctx, call->reply, page);
}
