#include "cli/cli.h"

#include "classify/vote.h"
#include "report/labels.h"

static json_t *prediction_json(const lp_model *model, lp_prediction prediction,
                               const lp_data *data) {
    const size_t rows = data->values.rows;
    json_t *labels = json_array(), *confidence = json_array();
    for (size_t row = 0; row < rows; row++) {
        lp_json_push(&labels, json_string(lp_model_class(model, (size_t)prediction.classes[row])));
        lp_json_push(&confidence, lp_json_number(prediction.confidence[row]));
    }
    json_t *result = json_pack("{s:o, s:o, s:o}", "rows", lp_json_count(rows), "labels", labels,
                               "confidence", confidence);
    if (lp_data_is_pictures(data)) {
        json_t *files = json_array();
        for (size_t row = 0; row < rows; row++)
            lp_json_push(&files, json_string(data->row_names.at[row]));
        lp_json_set(&result, "files", files);
    }
    return result;
}

static lp_status predict(cli *app) {
    lp_context *ctx = &app->ctx;
    LP_AUTO(lp_model_release) lp_model *model = NULL;
    LP_TRY(lp_model_load(ctx, app->operands[0], &model));
    lp_vote_options vote = {0};
    LP_TRY(cli_apply(app, lp_vote_settings, &vote));
    LP_TRY(lp_vote_adjust(ctx, &model->store, &vote));
    LP_AUTO(lp_data_release) lp_data *rows = NULL;
    lp_read_options options = {0};
    LP_TRY(cli_apply(app, cli_data_settings, &options));
    LP_TRY(lp_model_read_data(ctx, model, app->operands[1], &options, &rows));
    lp_prediction prediction;
    LP_TRY(lp_prediction_new(ctx, &app->arena, rows->values.rows, &prediction));
    LP_TRY(lp_model_predict(ctx, model, rows, prediction));
    if (app->common.json) {
        json_auto_t *result = prediction_json(model, prediction, rows);
        return cli_json(app, result);
    }
    cli_clear_bar(app);
    lp_labels_print(stdout, rows, model, prediction, NULL);
    return LP_OK;
}

const cli_command cli_predict = {{"predict", "label new rows with a saved model"},
                                 "MODEL DATA",
                                 2,
                                 2,
                                 predict,
                                 {lp_vote_settings, cli_data_settings}};
