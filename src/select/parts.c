/* Splitting a question: the row nearest the centre of each of a few parts of its members. */
#include "select/select.h"

#include "model/members.h"

enum { RESTARTS = 3 };

/* The question's members that have no question themselves. */
static lp_status list_free(lp_context *ctx, lp_arena *arena, const lp_query *query, lp_rows *rows) {
    lp_members members;
    const lp_matrix *space;
    int32_t *index;
    LP_TRY(lp_members_find(ctx, arena, query->work, query->options, query->answers, &members));
    LP_TRY(lp_workspace_space(ctx, query->work, query->options, lp_max(members.count, 1), &space));
    const int32_t cluster = lp_members_cluster(&members, query->row);
    const size_t size = cluster < 0 ? 0 : lp_group_size(&members.groups, (size_t)cluster);
    LP_NEW(ctx, arena, index, size);
    *rows = (lp_rows){*space, index, 0};
    for (size_t i = 0; i < size; i++) {
        const int32_t member = lp_group_members(&members.groups, (size_t)cluster)[i];
        if (!query->is_asked[member])
            index[rows->count++] = member;
    }
    return LP_OK;
}

static lp_status choose(lp_context *ctx, const lp_query *query, lp_selection *selection) {
    LP_SCRATCH(scratch);
    lp_rows rows;
    LP_TRY(list_free(ctx, &scratch, query, &rows));
    if (!rows.count)
        return LP_OK;
    lp_matrix x;
    lp_clusters parts;
    lp_kmeans_options kmeans = lp_kmeans_defaults(query->wanted);
    kmeans.restarts = RESTARTS;
    LP_TRY(lp_rows_copy(ctx, &scratch, &rows, &x));
    LP_TRY(lp_kmeans(ctx, &scratch, &x, &kmeans, &parts));
    lp_selection_take_least(selection, &parts, 0, &rows, parts.squared);
    return LP_OK;
}

const lp_selector lp_selector_parts = {.choice = {"parts", .hidden = true}, .choose = choose};
