#include "cli/labelling.h"

#include "session/options.h"

static const lp_setting settings[] = {
    {"audit", "N", "add N uniformly random rows instead, to estimate the accuracy",
     LP_SETTING_COUNT, 0, 1, LP_MOST_QUESTIONS},
    {0}};

static json_t *added_json(const lp_answer_log *log, lp_step step, lp_purpose purpose) {
    const lp_change *added = lp_log_changes(log, step);
    json_t *rows = json_array();
    for (size_t i = 0; i < step.count; i++)
        if (added[i].after.purpose == purpose)
            lp_json_push(&rows, lp_json_count(added[i].row));
    return rows;
}

static lp_status add_questions(cli *app) {
    lp_context *ctx = &app->ctx;
    const char *path;
    lp_options options;
    size_t audit = 0;
    LP_TRY(cli_answers_path(app, &path));
    LP_TRY(cli_options(app, &options));
    LP_TRY(cli_apply(app, settings, &audit));
    LP_AUTO(lp_data_release) lp_data *data = NULL;
    LP_TRY(cli_read_data(app, 0, &data));
    LP_SITTING(sitting);
    LP_TRY(lp_sitting_open(ctx, path, data, &options, &sitting));
    lp_step step;
    LP_TRY(lp_sitting_ask(ctx, &sitting, audit ? LP_AUDIT : LP_TRAIN,
                          audit ? audit : options.budget, &step));
    const lp_answer_log *log = &sitting.log;
    LP_TRY(cli_draw_questions(app, path, data, log->answers));
    json_auto_t *result =
        json_pack("{s:o, s:o, s:o}", "rows", lp_json_count(data->values.rows), "representatives",
                  added_json(log, step, LP_TRAIN), "audit_rows", added_json(log, step, LP_AUDIT));
    return cli_json(app, result);
}

const cli_command cli_select = {
    {"select", "add questions to an answers file, and draw them"},
    "DATA --answers FILE",
    0,
    1,
    add_questions,
    {cli_answers_settings, settings, lp_option_settings, cli_data_settings}};
