#include "cli/judging.h"

#include "report/result.h"
#include "report/toolbox_pages.h"

#include <string.h>

/* Finding every training row's neighbours can take many times as long as the test set's. Unless few
 * columns make it quick, beyond so many multiplications, a sample has to do. */
static const double quick_work = 3e10;
enum { TRAINING_SAMPLE = 500, FEW_COLUMNS = 8 };

static size_t rows_to_judge(const lp_classified *r, const cli_judging *judging) {
    const lp_matrix *x = &r->prepared->features;
    const bool slow = strcmp(r->method, "knn") == 0 && x->columns > FEW_COLUMNS &&
                      (double)x->rows * (double)x->rows * (double)(x->columns + 16) > quick_work;
    return slow && r->prepared->data->test && !judging->all_scores ? TRAINING_SAMPLE : x->rows;
}

static lp_status write_out(cli *app, const char *folder, lp_classified *r, const json_t *result) {
    lp_context *ctx = &app->ctx;
    LP_TRY(lp_classified_map(ctx, &app->arena, r));
    LP_OUTPUTS(outputs);
    FILE *stream;
    LP_TRY(lp_outputs_open_in(ctx, &outputs, folder, "model.lp", &stream));
    lp_store_write(stream, &r->model->store);
    LP_TRY(lp_outputs_open_in(ctx, &outputs, folder, "result.json", &stream));
    LP_TRY(lp_json_print(ctx, stream, result));
    LP_TRY(lp_outputs_open_in(ctx, &outputs, folder, "report.html", &stream));
    LP_TRY(lp_classify_page(ctx, stream, r, &(lp_origin){app->argv, ctx->seed, r->prepared->data}));
    return cli_commit_results(app, r->prepared->data, &outputs);
}

static lp_status classify(cli *app) {
    lp_context *ctx = &app->ctx;
    const char *out = cli_text(app, "out");
    lp_classify_options options = lp_classify_options_default();
    cli_judging judging;
    LP_AUTO(lp_data_release) lp_data *data = NULL;
    LP_AUTO(lp_prepared_release) lp_prepared *prepared = NULL;
    LP_AUTO(lp_model_release) lp_model *model = NULL;
    LP_TRY(cli_apply(app, lp_classify_settings, &options));
    if (cli_text(app, "neighbors") && strcmp(options.method, "knn") != 0)
        lp_note(ctx, "--neighbors has no effect on %s", options.method);
    LP_TRY(cli_read_judged(app, &judging, &data));
    LP_TRY(lp_prepare_features(ctx, data, options.features, options.centres, &prepared));
    LP_TRY(lp_classify_prepared(ctx, prepared, &options, &model));

    lp_classified r = {.method = options.method, .prepared = prepared, .model = model};
    LP_TRY(lp_classified_judge(ctx, &app->arena, rows_to_judge(&r, &judging), &r));
    if (r.sampled)
        lp_note(ctx, "the training accuracy is of a sample; --scores all measures every row");
    const lp_tally pool = r.pool.accuracy.tally, test = r.test.accuracy.tally;
    json_auto_t *result = json_pack(
        "{s:s, s:o, s:o, s:o, s:o, s:o, s:o}", "method", options.method, "options",
        lp_settings_json(lp_classify_settings, &options), "rows", lp_json_count(data->values.rows),
        "train_accuracy", lp_json_number(lp_tally_accuracy(pool)), "train_scored",
        lp_json_count(pool.count), "test_accuracy", lp_json_number(lp_tally_accuracy(test)),
        "test_scored", lp_json_count(test.count));
    if (out)
        LP_TRY(write_out(app, out, &r, result));
    cli_row(app, "Method", "%s", options.method);
    cli_row(app, "Rows", "%zu in %zu classes", lp_data_labelled_rows(data), model->classes.count);
    cli_accuracy_row(app, "Training accuracy", pool, r.sampled ? ", a sample" : "");
    cli_accuracy_row(app, "Test accuracy", test, "");
    if (out)
        cli_row(app, "Written to", "%s", out);
    return cli_json(app, result);
}

const cli_command cli_classify = {
    .choice = {"classify", "train a classifier on every label, and score it"},
    .operands = "DATA",
    .least = 1,
    .most = 1,
    .run = classify,
    .tables = {lp_classify_settings, cli_judging_settings, cli_out_settings, cli_data_settings}};
