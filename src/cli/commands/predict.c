#include "cli/cli.h"

#include "report/labels.h"

static json_t *prediction_json(const lp_model *model, lp_prediction prediction, size_t rows) {
    json_t *labels = json_array(), *confidence = json_array();
    for (size_t row = 0; row < rows; row++) {
        lp_json_push(&labels, json_string(lp_model_class(model, (size_t)prediction.classes[row])));
        lp_json_push(&confidence, lp_json_number(prediction.confidence[row]));
    }
    return json_pack("{s:o, s:o, s:o}", "rows", lp_json_count(rows), "labels", labels, "confidence",
                     confidence);
}

static lp_status predict(cli *app) {
    lp_context *ctx = &app->ctx;
    LP_AUTO(lp_model_release) lp_model *model = NULL;
    LP_TRY(lp_model_load(ctx, app->operands[0], &model));
    LP_AUTO(lp_data_release) lp_data *data = NULL;
    LP_TRY(cli_read_data(app, 1, &data));
    const lp_data *rows = data->test ? data->test : data;
    lp_prediction prediction;
    LP_TRY(lp_prediction_new(ctx, &app->arena, rows->values.rows, &prediction));
    LP_TRY(lp_model_predict(ctx, model, rows, prediction));
    if (app->common.json) {
        json_auto_t *result = prediction_json(model, prediction, rows->values.rows);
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
                                 {cli_data_settings}};
