/* What follows from the answers. All of this waits for the work lock. */
#include "web/routes.h"

#include "graph/map.h"
#include "model/members.h"
#include "report/doubts.h"
#include "report/labels.h"
#include "report/run_page.h"
#include "select/doubt.h"

#include <gsl/gsl_sort_float.h>

enum { MEMBERS_SHOWN = 24, UNSURE_SHOWN = 10 };

/* {x, y}, each with a number for every mapped row. */
lp_status lp_get_map(lp_context *ctx, const lp_call *call) {
    lp_sitting *sitting = call->site->sitting;
    lp_rows rows = call->site->mapped;
    if (rows.matrix.columns > 2) {
        LP_HOLD(&sitting->work_lock);
        LP_TRY(lp_sitting_prepare(ctx, sitting));
        rows.matrix = sitting->prepared->features; /* They never change. */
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
    lp_sitting *sitting = call->site->sitting;
    LP_HOLD(&sitting->work_lock);
    LP_TRY(lp_sitting_prepare(ctx, sitting));
    LP_SNAPSHOT(now);
    LP_TRY(lp_sitting_look(ctx, sitting, &now));
    LP_SCRATCH(scratch);
    lp_members members;
    LP_TRY(lp_members_find(ctx, &scratch, sitting->prepared, &sitting->options, now.answers,
                           &members));
    json_auto_t *clusters = json_array();
    for (size_t c = 0; c < members.count; c++) {
        int32_t sample[MEMBERS_SHOWN];
        lp_rows all = {0};
        LP_TRY(lp_members_sample(ctx, &members, c, MEMBERS_SHOWN, sample, &all.count));
        lp_json_push(&clusters, json_pack("{s:i, s:o, s:o}", "row", members.questions[c], "size",
                                          lp_json_count(lp_group_size(&members.members, c)),
                                          "sample", numbers_json(&all, sample)));
    }
    json_auto_t *reply = json_pack(
        "{s:O, s:o}", "clusters", clusters, "mapped",
        numbers_json(members.count ? &call->site->mapped : &(lp_rows){0}, members.cluster_of));
    return lp_json_print(ctx, call->reply, reply);
}

/* Each class's rows, and the least sure of those that have no question. */
static lp_status add_classes(lp_context *ctx, const lp_run *run, const int32_t *class_of,
                             json_t **result) {
    const lp_fit *fit = run->fit;
    const size_t rows = run->data->values.rows;
    LP_SCRATCH(scratch);
    lp_groups groups;
    bool *asked;
    float *sureness;
    LP_TRY(lp_groups_build(ctx, &scratch, class_of, rows, fit->classes.names.count, &groups));
    LP_TRY(lp_answers_mark(ctx, &scratch, run->answers, rows, &asked));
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

static lp_status add_doubts(lp_context *ctx, lp_sitting *sitting, json_t **result) {
    LP_SCRATCH(scratch);
    lp_doubts doubts;
    LP_TRY(lp_doubts_find(ctx, &scratch, sitting->prepared, &sitting->options, sitting->fitted,
                          &doubts));
    doubts.count = lp_min(doubts.count, lp_max(doubts.strong, LP_DOUBTS_SHOWN));
    lp_json_set(result, "doubtful", lp_doubts_json(&doubts));
    return LP_OK;
}

lp_status lp_get_result(lp_context *ctx, const lp_call *call) {
    lp_sitting *sitting = call->site->sitting;
    LP_HOLD(&sitting->work_lock);
    LP_TRY(lp_sitting_fit(ctx, sitting));
    const lp_run *run = &sitting->run;
    LP_SCRATCH(scratch);
    int32_t *class_of;
    LP_NEW(ctx, &scratch, class_of, run->data->values.rows);
    for (size_t row = 0; row < run->data->values.rows; row++)
        class_of[row] =
            run->fit->sources[row] == LP_UNREACHED ? LP_NO_CLASS : run->fit->result.classes[row];
    const lp_interval interval = lp_tally_interval(run->audit);
    json_auto_t *result =
        json_pack("{s:o, s:o, s:o, s:{s:o, s:o, s:o, s:o}}", "version",
                  lp_json_count(sitting->fitted_version), "mapped",
                  numbers_json(&call->site->mapped, class_of), "unreached",
                  lp_json_count(run->sources[LP_UNREACHED]), "audit", "rows",
                  lp_json_count(run->audit.count), "right", lp_json_count(run->audit.right), "low",
                  lp_json_number(interval.low), "high", lp_json_number(interval.high));
    LP_TRY(add_classes(ctx, run, class_of, &result));
    LP_TRY(add_doubts(ctx, sitting, &result));
    return lp_json_print(ctx, call->reply, result);
}

lp_status lp_get_labels(lp_context *ctx, const lp_call *call) {
    lp_sitting *sitting = call->site->sitting;
    LP_HOLD(&sitting->work_lock);
    LP_TRY(lp_sitting_fit(ctx, sitting));
    const lp_fit *fit = sitting->run.fit;
    lp_labels_print(call->reply, sitting->data, fit->model, fit->result, fit->sources);
    return LP_OK;
}

lp_status lp_get_model(lp_context *ctx, const lp_call *call) {
    lp_sitting *sitting = call->site->sitting;
    LP_HOLD(&sitting->work_lock);
    LP_TRY(lp_sitting_fit(ctx, sitting));
    lp_store_write(call->reply, &sitting->run.fit->model->store);
    return LP_OK;
}

lp_status lp_get_report(lp_context *ctx, const lp_call *call) {
    lp_sitting *sitting = call->site->sitting;
    LP_HOLD(&sitting->work_lock);
    LP_TRY(lp_sitting_fit(ctx, sitting));
    return lp_run_page(ctx, call->reply, sitting->prepared, &sitting->run, call->site->command);
}
