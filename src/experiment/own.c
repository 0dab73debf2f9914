#include "experiment/own.h"

#include "kernels/rows.h"

static lp_status as_floats(lp_context *ctx, lp_arena *arena, lp_matrix x, const float **values) {
    const lp_rows rows = lp_all_rows(&x);
    if (x.type != LP_FLOAT)
        LP_TRY(lp_rows_to_floats(ctx, arena, &rows, NULL, &x));
    *values = x.values;
    return LP_OK;
}

static lp_status show_graph(lp_context *ctx, lp_arena *arena, const lp_graph *graph,
                            lp_pool_view *view) {
    float *weights;
    LP_NEW(ctx, arena, weights, graph->starts[graph->nodes]);
    for (size_t node = 0; node < graph->nodes; node++)
        for (size_t e = graph->starts[node]; e < graph->starts[node + 1]; e++)
            weights[e] = graph->transitions[e] * graph->degrees[node];
    view->nodes = graph->nodes;
    view->node_of = graph->node_of;
    view->starts = graph->starts;
    view->ends = graph->ends;
    view->weights = weights;
    return LP_OK;
}

static lp_status show(lp_context *ctx, lp_arena *arena, lp_session *session, const lp_snapshot *now,
                      lp_pool_view *view) {
    const lp_prepared *prepared;
    int32_t *answers;
    LP_TRY(lp_session_prepared(ctx, session, &prepared));
    LP_NEW(ctx, arena, answers, prepared->features.rows);
    *view = (lp_pool_view){.seed = ctx->seed,
                           .rows = prepared->features.rows,
                           .columns = prepared->features.columns,
                           .classes = now->classes.names.count,
                           .answers = answers};
    for (size_t row = 0; row < view->rows; row++)
        answers[row] = LP_NO_CLASS;
    for (size_t i = 0; i < now->answers->count; i++)
        answers[now->answers->at[i].row] =
            lp_classes_find(&now->classes, now->answers->at[i].label);
    if (session->data->test) {
        const lp_views *test;
        LP_TRY(lp_session_test_views(ctx, session, &test));
        LP_TRY(as_floats(ctx, arena, test->at[0].x, &view->test_features));
        view->test_rows = test->at[0].x.rows;
    }
    LP_TRY(as_floats(ctx, arena, prepared->features, &view->features));
    return show_graph(ctx, arena, &prepared->graph, view);
}

static lp_status stopped(lp_context *ctx, const lp_own_method *method) {
    return LP_FAIL(ctx, LP_CANCELLED, "the method '%s' stopped the sweep", method->name);
}

lp_status lp_own_select(lp_context *ctx, lp_session *session, const lp_own_method *method,
                        size_t wanted, lp_answers **questions) {
    LP_SCRATCH(scratch);
    LP_SNAPSHOT(now);
    LP_AUTO(lp_answers_release) lp_answers *chosen = NULL;
    lp_pool_view view;
    int32_t *rows;
    bool *taken;
    LP_TRY(lp_session_look(ctx, session, &now));
    LP_TRY(show(ctx, &scratch, session, &now, &view));
    LP_TRY(lp_answers_mark(ctx, &scratch, now.answers, view.rows, &taken));
    LP_TRY(lp_answers_new(ctx, &chosen));
    wanted = lp_min(wanted, view.rows - now.answers->count);
    LP_NEW(ctx, &scratch, rows, wanted);
    if (wanted && !method->select(method->user, &view, wanted, rows))
        return stopped(ctx, method);
    for (size_t i = 0; i < wanted; i++) {
        const size_t row = (size_t)rows[i];
        if (row >= view.rows || taken[row])
            return LP_FAIL(ctx, LP_BAD_INPUT, "the method '%s' chose row %d, which %s",
                           method->name, rows[i],
                           row < view.rows ? "was chosen before" : "the pool does not have");
        taken[row] = true;
        LP_TRY(lp_answers_add(ctx, chosen, (lp_question){.row = row}));
    }
    *questions = LP_TAKE(chosen);
    return LP_OK;
}

lp_status lp_own_learn(lp_context *ctx, lp_session *session, const lp_own_method *method,
                       const lp_snapshot *now, int32_t *classes) {
    LP_SCRATCH(scratch);
    lp_pool_view view;
    LP_TRY(show(ctx, &scratch, session, now, &view));
    if (!method->learn(method->user, &view, classes))
        return stopped(ctx, method);
    for (size_t row = 0; row < view.rows + view.test_rows; row++) {
        if ((size_t)classes[row] >= view.classes)
            return LP_FAIL(ctx, LP_BAD_INPUT,
                           "the method '%s' gave class %d, but the answers name only 0 to %zu",
                           method->name, classes[row], view.classes - 1);
        /* Answered rows keep their answers, as they do under every other method. */
        if (row < view.rows && view.answers[row] != LP_NO_CLASS)
            classes[row] = view.answers[row];
    }
    return LP_OK;
}
