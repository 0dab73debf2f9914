/* What follows from the answers. All of this may wait for a fit. */
#include "web/routes.h"

#include "graph/map.h"

#include "dataset/columns.h"
#include "report/doubts.h"
#include "report/labels.h"
#include "report/result.h"
#include "report/run_page.h"

#include <gsl/gsl_sort_float.h>

enum { MEMBERS_SHOWN = 24, UNSURE_SHOWN = 10 };

/* {x, y}, each with a number for every mapped row. */
lp_status lp_get_map(lp_context *ctx, const lp_call *call) {
    lp_rows rows = call->site->mapped;
    if (rows.matrix.columns > 2 || !lp_data_is_plain(call->site->session->data)) {
        const lp_prepared *prepared;
        LP_TRY(lp_session_prepared(ctx, call->site->session, &prepared));
        rows.matrix = prepared->features;
    }
    LP_SCRATCH(scratch);
    lp_map map;
    LP_TRY(lp_map_rows(ctx, &scratch, &rows, &map));
    json_t *x = json_array(), *y = json_array();
    for (size_t i = 0; i < rows.count; i++) {
        lp_json_push(&x, lp_json_number(map.x[i]));
        lp_json_push(&y, lp_json_number(map.y[i]));
    }
    json_auto_t *reply = json_pack("{s:o, s:o, s:b}", "x", x, "y", y, "values", map.is_values);
    return lp_json_print(ctx, call->reply, reply);
}

static json_t *numbers_json(const lp_rows *at, const int32_t *numbers) {
    json_t *list = json_array();
    for (size_t i = 0; i < at->count; i++)
        lp_json_push(&list, json_integer(numbers[lp_rows_at(at, i)]));
    return list;
}

/* {clusters: [{row, size, sample}], mapped: the cluster of each mapped row} */
lp_status lp_get_members(lp_context *ctx, const lp_call *call) {
    LP_SCRATCH(scratch);
    lp_members members;
    LP_TRY(lp_session_all_members(ctx, &scratch, call->site->session, &members));
    json_auto_t *clusters = json_array();
    for (size_t c = 0; c < members.count; c++) {
        int32_t sample[MEMBERS_SHOWN];
        lp_rows all = {0};
        LP_TRY(lp_members_sample(ctx, &members, c, MEMBERS_SHOWN, sample, &all.count));
        lp_json_push(&clusters, json_pack("{s:i, s:o, s:o}", "row", members.questions[c], "size",
                                          lp_json_count(lp_group_size(&members.groups, c)),
                                          "sample", numbers_json(&all, sample)));
    }
    json_auto_t *reply = json_pack(
        "{s:O, s:o}", "clusters", clusters, "mapped",
        numbers_json(members.count ? &call->site->mapped : &(lp_rows){0}, members.cluster_of));
    return lp_json_print(ctx, call->reply, reply);
}

/* Each class's rows, and the least sure of those that have no question. */
static lp_status add_classes(lp_context *ctx, const lp_fit *fit, const int32_t *class_of,
                             size_t rows, json_t **result) {
    LP_SCRATCH(scratch);
    lp_groups groups;
    bool *asked;
    float *sureness;
    LP_TRY(lp_groups_build(ctx, &scratch, class_of, rows, fit->classes.names.count, &groups));
    LP_TRY(lp_answers_mark(ctx, &scratch, fit->answers, rows, &asked));
    LP_NEW(ctx, &scratch, sureness, rows);
    json_t *classes = json_array();
    for (size_t c = 0; c < groups.count; c++) {
        const int32_t *members = lp_group_members(&groups, c);
        const size_t size = lp_group_size(&groups, c), shown = lp_min(size, UNSURE_SHOWN);
        for (size_t i = 0; i < size; i++)
            sureness[i] = asked[members[i]] ? INFINITY : fit->result.confidence[members[i]];
        size_t least[UNSURE_SHOWN];
        gsl_sort_float_smallest_index(least, shown, sureness, 1, size);
        json_t *unsure = json_array();
        for (size_t i = 0; i < shown && isfinite(sureness[least[i]]); i++)
            lp_json_push(&unsure, json_pack("{s:i, s:f}", "row", members[least[i]], "confidence",
                                            (double)sureness[least[i]]));
        lp_json_push(&classes, json_pack("{s:s, s:o, s:o}", "name", fit->classes.names.at[c],
                                         "rows", lp_json_count(size), "unsure", unsure));
    }
    lp_json_set(result, "classes", classes);
    return LP_OK;
}

lp_status lp_get_result(lp_context *ctx, const lp_call *call) {
    lp_session *session = call->site->session;
    const size_t rows = session->data->values.rows;
    LP_AUTO(lp_fit_release) lp_fit *fit = NULL;
    LP_AUTO(lp_doubts_release) lp_doubts *doubts = NULL;
    size_t version, unreached = 0;
    LP_TRY(lp_session_fit(ctx, session, &fit, &version));
    LP_TRY(lp_session_doubts(ctx, session, &doubts));
    LP_SCRATCH(scratch);
    int32_t *class_of;
    LP_NEW(ctx, &scratch, class_of, rows);
    for (size_t row = 0; row < rows; row++) {
        unreached += fit->sources[row] == LP_UNREACHED;
        class_of[row] = fit->sources[row] == LP_UNREACHED ? LP_NO_CLASS : fit->result.classes[row];
    }
    json_auto_t *result = json_pack(
        "{s:o, s:o, s:o, s:o, s:o}", "version", lp_json_count(version), "mapped",
        numbers_json(&call->site->mapped, class_of), "unreached", lp_json_count(unreached), "audit",
        lp_audit_json(&fit->audit), "doubtful", lp_doubts_json(doubts, doubts->worth_checking));
    LP_TRY(add_classes(ctx, fit, class_of, rows, &result));
    return lp_json_print(ctx, call->reply, result);
}

lp_status lp_get_labels(lp_context *ctx, const lp_call *call) {
    lp_session *session = call->site->session;
    LP_AUTO(lp_fit_release) lp_fit *fit = NULL;
    LP_TRY(lp_session_result(ctx, session, &fit));
    lp_labels_print(call->reply, session->data, fit->model, fit->result, fit->sources);
    return LP_OK;
}

lp_status lp_get_model(lp_context *ctx, const lp_call *call) {
    LP_AUTO(lp_fit_release) lp_fit *fit = NULL;
    LP_TRY(lp_session_result(ctx, call->site->session, &fit));
    lp_store_write(call->reply, &fit->model->store);
    return LP_OK;
}

lp_status lp_get_report(lp_context *ctx, const lp_call *call) {
    LP_RUN(run);
    LP_TRY(lp_run_score(ctx, call->site->session, &run));
    lp_study study;
    LP_TRY(lp_study_run(ctx, &run.arena, &run, &study));
    return lp_run_page(ctx, call->reply, &study, call->site->command);
}
