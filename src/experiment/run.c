#include "experiment/run.h"

#include "experiment/simulate.h"

enum { MOST_DOUBTS_NAMED = 3 };

lp_status lp_run_answer(lp_context *ctx, lp_session *session, const lp_options *options,
                        const lp_answers *answers, lp_run *run) {
    const lp_data *data = session->data;
    const size_t labelled = lp_data_labelled_rows(data);
    if (!answers && !labelled)
        return LP_FAIL(ctx, LP_BAD_INPUT,
                       "%s: has no labels; answer the questions of `labelprop label` or `labelprop "
                       "select`, and pass the file as `answers`",
                       data->source);
    run->answerer = answers                        ? LP_FROM_PERSON
                    : labelled < data->values.rows ? LP_FROM_SOME_LABELS
                                                   : LP_SIMULATED;
    LP_AUTO(lp_answers_release) lp_answers *labels = NULL;
    if (run->answerer == LP_FROM_SOME_LABELS)
        LP_TRY(lp_answers_from_labels(ctx, data, &labels));
    LP_TRY(lp_session_restart(ctx, session, options, labels ? labels : answers));
    LP_TRY(lp_session_prepared(ctx, session, &run->prepared));
    double mark = lp_clock();
    if (run->answerer == LP_SIMULATED)
        LP_TRY(lp_simulate(ctx, session, NULL, options->budget));
    run->select_seconds = lp_lap(&mark);
    return LP_OK;
}

static lp_status score_pool(lp_context *ctx, lp_run *run) {
    const lp_fit *fit = run->fit;
    const size_t rows = run->data->values.rows;
    for (size_t row = 0; row < rows; row++)
        run->sources[fit->sources[row]]++;
    run->answers = run->sources[LP_ANSWER] - fit->audit.answered;
    if (lp_data_labelled_rows(run->data) < rows)
        return LP_OK;
    LP_SCRATCH(scratch);
    int32_t *trained;
    LP_NEW(ctx, &scratch, trained, rows);
    for (size_t row = 0; row < rows; row++)
        trained[row] = fit->sources[row] <= LP_PROPAGATED ? fit->result.classes[row] : LP_UNJUDGED;
    LP_TRY(lp_tally_labels(ctx, run->data, &fit->classes, trained, &run->trained));
    return lp_confusion_count(ctx, &run->arena, run->data, &fit->classes, fit->result, &run->pool);
}

static lp_status score_test(lp_context *ctx, lp_session *session, lp_run *run) {
    const lp_fit *fit = run->fit;
    const lp_rows rows = {.count = run->data->test->values.rows};
    const lp_views *views;
    lp_prediction said;
    LP_TRY(lp_session_test_views(ctx, session, &views));
    LP_TRY(lp_prediction_new(ctx, &run->arena, rows.count, &said));
    LP_TRY(lp_model_classify(ctx, fit->model, views, &rows, said));
    return lp_confusion_count(ctx, &run->arena, run->data->test, &fit->classes, said, &run->test);
}

/* Only where somebody listens, answers may be wrong, and the graph is there already. */
static lp_status note_doubts(lp_context *ctx, lp_session *session, const lp_run *run) {
    if (!ctx->note || run->answerer == LP_SIMULATED || !run->prepared->graph.nodes)
        return LP_OK;
    LP_AUTO(lp_doubts_release) lp_doubts *doubts = NULL;
    LP_TRY(lp_session_doubts(ctx, session, &doubts));
    for (size_t i = 0; i < lp_min(doubts->strong, MOST_DOUBTS_NAMED); i++)
        lp_note(ctx, "the answer '%s' for row %zu is doubtful: the answers around it say '%s'",
                doubts->at[i].label, doubts->at[i].row, doubts->at[i].suggested);
    if (doubts->strong)
        lp_note(ctx, "%zu doubtful %s used as given; `labelprop review` ranks them all",
                doubts->strong, doubts->strong == 1 ? "answer is" : "answers are");
    return LP_OK;
}

lp_status lp_run_score(lp_context *ctx, lp_session *session, lp_run *run) {
    run->data = session->data;
    run->options = session->options;
    LP_TRY(lp_session_prepared(ctx, session, &run->prepared));
    LP_TRY(lp_session_result(ctx, session, &run->fit));
    double mark = lp_clock();
    LP_TRY(score_pool(ctx, run));
    if (run->data->test)
        LP_TRY(score_test(ctx, session, run));
    run->score_seconds = lp_lap(&mark);
    return LP_OK;
}

static lp_status ask_until_two_classes(lp_context *ctx, lp_session *session) {
    for (size_t more = 0, asked = 1; asked; more += asked) {
        LP_SNAPSHOT(now);
        LP_TRY(lp_session_look(ctx, session, &now));
        if (now.classes.names.count > 1) {
            if (more)
                lp_note(ctx,
                        "the first answers all named one class, so %zu more questions were asked",
                        more);
            break;
        }
        LP_TRY(lp_simulate_round(ctx, session, NULL, lp_max(now.answers->count / 2, 1), &asked));
    }
    return LP_OK;
}

lp_status lp_run_once(lp_context *ctx, lp_session *session, const lp_options *options,
                      const lp_answers *answers, lp_run *run) {
    LP_TRY(lp_run_answer(ctx, session, options, answers, run));
    if (run->answerer == LP_SIMULATED && session->data->classes.names.count > 1)
        LP_TRY(ask_until_two_classes(ctx, session));
    LP_TRY(lp_run_score(ctx, session, run));
    return note_doubts(ctx, session, run);
}

lp_status lp_run_per_class(lp_context *ctx, lp_session *session, const lp_options *options,
                           size_t per_class, lp_run *run) {
    run->answerer = LP_SIMULATED;
    LP_TRY(lp_session_restart(ctx, session, options, NULL));
    LP_TRY(lp_simulate_per_class(ctx, session, per_class));
    LP_TRY(lp_run_score(ctx, session, run));
    run->options.budget = run->answers;
    return LP_OK;
}

void lp_run_clear(lp_run *run) {
    lp_fit_free(run->fit);
    lp_arena_clear(&run->arena);
    *run = (lp_run){0};
}
