#include "cli/cli.h"

#include "answers/audit.h"
#include "experiment/protocol.h"
#include "report/labels.h"
#include "report/result.h"
#include "report/run_page.h"
#include "session/options.h"

static void print_table(cli *app, const lp_run *run) {
    static const char *const answerers[] = {[LP_FROM_PERSON] = "from the answers file",
                                            [LP_FROM_SOME_LABELS] = "the labelled rows",
                                            [LP_SIMULATED] = "simulated from the data's labels"};
    const size_t trained = run->sources[LP_ANSWER] + run->sources[LP_PROPAGATED];
    cli_row(app, "Rows", "%zu", run->data->values.rows);
    cli_row(app, "Answers", "%zu in %zu classes, %s", run->answers, run->fit->learned,
            answerers[run->answerer]);
    if (run->trained.count)
        cli_row(app, "Labels propagated", "%zu with the answers; %zu are right (%.2f%%)", trained,
                run->trained.right, 100 * lp_tally_accuracy(run->trained));
    else
        cli_row(app, "Labels propagated", "%zu with the answers", trained);
    if (run->sources[LP_UNREACHED])
        cli_row(app, "Unreached rows", "%zu", run->sources[LP_UNREACHED]);
    cli_accuracy_row(app, "Pool accuracy", run->pool.accuracy.tally, "");
    cli_accuracy_row(app, "Test accuracy", run->test.accuracy.tally, "");
    const lp_accuracy *judged = lp_run_accuracy(run);
    if (judged) {
        cli_row(app, "Balanced accuracy", "%.2f%%", 100 * judged->balanced);
        cli_row(app, "Macro F1", "%.2f%%", 100 * judged->macro_f1);
        cli_row(app, "Largest class", "%.2f%% of the %s", 100 * judged->majority_share,
                run->test.accuracy.tally.count ? "test set" : "pool");
    }
    if (run->fit->audit.answered)
        cli_row(app, "Audited accuracy", "%s", lp_audit_describe(&run->fit->audit).text);
    cli_row(app, "Estimated accuracy", "%.0f%%, from the answers alone; an audit measures it",
            100 * run->fit->estimated_accuracy);
    cli_row(app, "Seconds", "%.2f", lp_clock() - app->started);
}

static lp_status write_out(cli *app, const char *folder, const lp_run *run, const json_t *result) {
    lp_context *ctx = &app->ctx;
    const lp_fit *fit = run->fit;
    lp_study study;
    LP_TRY(lp_study_run(ctx, &app->arena, run, &study));
    LP_OUTPUTS(outputs);
    FILE *stream;
    LP_TRY(lp_outputs_open_in(ctx, &outputs, folder, "model.lp", &stream));
    lp_store_write(stream, &fit->model->store);
    LP_TRY(lp_outputs_open_in(ctx, &outputs, folder, "labels.csv", &stream));
    lp_labels_print(stream, run->data, fit->model, fit->result, fit->sources);
    LP_TRY(lp_outputs_open_in(ctx, &outputs, folder, "result.json", &stream));
    LP_TRY(lp_json_print(ctx, stream, result));
    LP_TRY(lp_outputs_open_in(ctx, &outputs, folder, "report.html", &stream));
    LP_TRY(lp_run_page(ctx, stream, &study, app->argv));
    LP_TRY(cli_spare_answers(app, &outputs));
    return cli_commit_results(app, run->data, &outputs);
}

static lp_status read_data(cli *app, double test_fraction, lp_data **data) {
    if (test_fraction == 0)
        return cli_read_data(app, 0, data);
    LP_AUTO(lp_data_release) lp_data *whole = NULL;
    LP_TRY(cli_read_data(app, 0, &whole));
    LP_TRY(lp_hold_out_check(&app->ctx, whole, test_fraction));
    if (cli_text(app, "out"))
        lp_note(&app->ctx, "rows are numbered within the pool, without the held-out ones");
    return lp_hold_out(&app->ctx, whole, test_fraction, data);
}

static lp_status run_job(cli *app) {
    lp_context *ctx = &app->ctx;
    const char *out = cli_text(app, "out");
    lp_options options;
    lp_protocol protocol = {0};
    LP_TRY(cli_options(app, &options));
    LP_TRY(cli_apply(app, lp_protocol_settings, &protocol));
    LP_TRY(lp_protocol_check(ctx, cli_givens(app)));
    LP_AUTO(lp_data_release) lp_data *data = NULL;
    LP_TRY(read_data(app, protocol.test_fraction, &data));
    LP_AUTO(lp_answers_release) lp_answers *answers = NULL;
    LP_TRY(cli_read_answers(app, data, &answers));
    const double read_seconds = lp_clock() - app->started;
    LP_AUTO(lp_session_release) lp_session *session = NULL;
    LP_TRY(lp_session_open(ctx, data, &options, NULL, &session));
    LP_RUN(run);
    LP_TRY(protocol.per_class ? lp_run_per_class(ctx, session, &options, protocol.per_class, &run)
                              : lp_run_once(ctx, session, &options, answers, &run));
    const lp_accuracy *judged = lp_run_accuracy(&run);
    if (judged && lp_no_better_than_majority(judged))
        lp_note(ctx, "the accuracy is no better than the %.2f%% of always naming the largest class",
                100 * judged->majority_share);

    json_auto_t *result = lp_run_json(&run, ctx->seed);
    lp_json_set(&result, "per_class", lp_json_count(protocol.per_class));
    lp_json_set(&result, "test_fraction", lp_json_number(protocol.test_fraction));
    lp_json_set(&result, "seconds",
                json_pack("{s:f, s:f, s:f, s:f, s:f, s:f, s:f, s:f}", "read", read_seconds,
                          "features", run.prepared->feature_seconds, "graph",
                          run.prepared->graph_seconds, "select", run.select_seconds, "propagate",
                          run.fit->propagate_seconds, "train", run.fit->train_seconds, "score",
                          run.score_seconds, "total", lp_clock() - app->started));
    if (out)
        LP_TRY(write_out(app, out, &run, result));
    print_table(app, &run);
    if (out)
        cli_row(app, "Written to", "%s", out);
    return cli_json(app, result);
}

const cli_command cli_run = {{"run", "propagate the answers, train a classifier, and score it"},
                             "[DATA]",
                             0,
                             1,
                             run_job,
                             {cli_answers_settings, cli_out_settings, lp_option_settings,
                              lp_protocol_settings, cli_data_settings}};
