/* What follows from the answers. All of this may wait for a fit. */
#include "web/routes.h"

#include "dataset/fields.h"
#include "report/doubts.h"
#include "report/labels.h"
#include "report/result.h"
#include "report/run_page.h"

#include <gsl/gsl_sort_float.h>

enum { MOST_DOUBTS = 1000, TREND_POINTS = 60 };

typedef struct trend_point {
    size_t answers;
    double estimate;
} trend_point;

/* Keeps the fit for pages of rows. Its estimate replaces those from as many answers or more. */
static lp_status remember(lp_context *ctx, lp_site *site, lp_fit *fit) {
    const trend_point now = {lp_answers_tally(fit->answers, LP_TRAIN).answered,
                             fit->estimated_accuracy};
    LP_HOLD(&site->fit_lock);
    lp_fit_free(site->fit);
    site->fit = lp_fit_share(fit);
    const trend_point *points = site->trend.data;
    while (site->trend.size && points[site->trend.size / sizeof now - 1].answers >= now.answers)
        site->trend.size -= sizeof now;
    return lp_buffer_append(ctx, &site->trend_arena, &site->trend, &now,
                            isfinite(now.estimate) ? sizeof now : 0);
}

/* [[answers, estimate], ...] */
static json_t *trend_json(lp_site *site) {
    LP_HOLD(&site->fit_lock);
    const trend_point *points = site->trend.data;
    const size_t count = site->trend.size / sizeof *points, shown = lp_min(count, TREND_POINTS);
    json_t *list = json_array();
    for (size_t i = 0; i < shown; i++) {
        const trend_point point = points[i ? i * (count - 1) / (shown - 1) : 0];
        lp_json_push(&list, json_pack("[of]", lp_json_count(point.answers), point.estimate));
    }
    return list;
}

static int32_t class_shown(const lp_fit *fit, size_t row) {
    return fit->sources[row] == LP_UNREACHED ? LP_NO_CLASS : fit->result.classes[row];
}

static lp_status add_classes(lp_context *ctx, const lp_site *site, const lp_fit *fit,
                             json_t **result) {
    LP_SCRATCH(scratch);
    size_t *rows, *checked, unreached = 0;
    LP_NEW(ctx, &scratch, rows, fit->classes.names.count);
    LP_NEW(ctx, &scratch, checked, fit->classes.names.count);
    for (size_t row = 0; row < site->session->data->values.rows; row++) {
        unreached += fit->sources[row] == LP_UNREACHED;
        rows[fit->result.classes[row]] += fit->sources[row] != LP_UNREACHED;
        checked[fit->result.classes[row]] += fit->sources[row] == LP_ANSWER;
    }
    json_t *classes = json_array(), *mapped = json_array();
    for (size_t c = 0; c < fit->classes.names.count; c++)
        lp_json_push(&classes,
                     json_pack("{s:s, s:o, s:o}", "name", fit->classes.names.at[c], "rows",
                               lp_json_count(rows[c]), "checked", lp_json_count(checked[c])));
    for (size_t dot = 0; dot < site->mapped.count; dot++)
        lp_json_push(&mapped, json_integer(class_shown(fit, lp_rows_at(&site->mapped, dot))));
    lp_json_set(result, "classes", classes);
    lp_json_set(result, "mapped", mapped);
    lp_json_set(result, "unreached", lp_json_count(unreached));
    return LP_OK;
}

/* The audited rows whose answer is not the label that they had. */
static json_t *disagreed_json(const lp_fit *fit) {
    json_t *list = json_array();
    for (const lp_question *q = fit->answers->at; q < fit->answers->at + fit->answers->count; q++)
        if (q->purpose == LP_AUDIT && q->label &&
            fit->unaudited.classes[q->row] != fit->result.classes[q->row])
            lp_json_push(&list, json_pack("{s:o, s:s}", "row", lp_json_count(q->row), "predicted",
                                          fit->classes.names.at[fit->unaudited.classes[q->row]]));
    return list;
}

/* The places of the fields that are shown, those that tell the classes apart first; or null. */
static json_t *telling_json(const lp_data *data, const lp_fit *fit) {
    lp_field fields[LP_MOST_SHOWN];
    float lack[LP_MOST_SHOWN];
    size_t order[LP_MOST_SHOWN];
    const size_t count = lp_min(lp_list_fields(data, fields, LP_MOST_SHOWN), LP_MOST_SHOWN);
    const float *importance = fit->importance;
    if (!importance || !count)
        return json_null();
    for (size_t j = 0; j < count; j++) {
        const lp_column *column = fields[j].column;
        lack[j] = !column                      ? -importance[fields[j].place]
                  : column->role == LP_FEATURE ? -importance[column->place]
                                               : 0;
    }
    gsl_sort_float_smallest_index(order, count, lack, 1, count);
    json_t *list = json_array();
    for (size_t j = 0; j < count; j++)
        lp_json_push(&list, lp_json_count(order[j]));
    return list;
}

/* Null until the answers name two classes. */
lp_status lp_get_result(lp_context *ctx, const lp_call *call) {
    lp_session *session = call->site->session;
    LP_AUTO(lp_fit_release) lp_fit *fit = NULL;
    LP_AUTO(lp_doubts_release) lp_doubts *doubts = NULL;
    size_t version;
    LP_TRY(lp_session_progress(ctx, session, &fit, &doubts, &version));
    if (!fit) {
        fputs("null", call->reply);
        return LP_OK;
    }
    LP_TRY(remember(ctx, call->site, fit));
    json_auto_t *result = json_pack(
        "{s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "version", lp_json_count(version), "estimate",
        lp_json_number(fit->estimated_accuracy), "trend", trend_json(call->site), "audit",
        lp_audit_json(&fit->audit), "disagreed", disagreed_json(fit), "doubtful",
        lp_doubts_json(doubts, lp_min(doubts->count, MOST_DOUBTS)), "telling",
        telling_json(session->data, fit));
    LP_TRY(add_classes(ctx, call->site, fit, &result));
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
