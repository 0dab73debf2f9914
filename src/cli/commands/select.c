#include "cli/labelling.h"

#include "session/options.h"

typedef struct select_options {
    size_t audit;
    const char *find;
} select_options;

static const lp_setting settings[] = {
    {"audit", "N", "add N uniformly random rows instead, to measure the accuracy",
     LP_FIELD(COUNT, select_options, audit), 1, LP_MOST_QUESTIONS},
    {"find", "CLASS", "ask about the rows likeliest to be of this class",
     LP_FIELD(TEXT, select_options, find)},
    {0}};

static json_t *rows_json(lp_session *session, lp_step step) {
    json_t *rows = json_array();
    for (size_t i = 0; i < step.count; i++)
        lp_json_push(&rows, lp_json_count(lp_session_row(session, step, i)));
    return rows;
}

static lp_status add_questions(cli *app) {
    lp_context *ctx = &app->ctx;
    const char *path;
    lp_options options;
    select_options own = {0};
    LP_TRY(cli_answers_path(app, &path));
    LP_TRY(lp_output_check(&app->ctx, path, false));
    LP_TRY(cli_options(app, &options));
    LP_TRY(cli_apply(app, settings, &own));
    if (own.audit && own.find)
        return LP_FAIL(ctx, LP_BAD_OPTION, "give --audit or --find, not both");
    LP_AUTO(lp_data_release) lp_data *data = NULL;
    LP_TRY(cli_read_data(app, 0, &data));

    LP_AUTO(lp_session_release) lp_session *session = NULL;
    LP_AUTO(lp_answers_release) lp_answers *answers = NULL;
    lp_step questions = {0}, audit = {0};
    LP_TRY(lp_session_open(ctx, data, &options, path, &session));
    LP_TRY(own.audit  ? lp_session_audit(ctx, session, own.audit, &audit)
           : own.find ? lp_session_find(ctx, session, own.find, options.budget, &questions)
                      : lp_session_ask(ctx, session, options.budget, &questions));
    LP_TRY(lp_session_answers(ctx, session, &answers));
    LP_TRY(cli_draw_questions(app, path, data, answers));
    json_auto_t *result =
        json_pack("{s:o, s:o, s:o}", "rows", lp_json_count(data->values.rows), "representatives",
                  rows_json(session, questions), "audit_rows", rows_json(session, audit));
    return cli_json(app, result);
}

const cli_command cli_select = {
    {"select", "add questions to an answers file, and draw them"},
    "DATA --answers FILE",
    0,
    1,
    add_questions,
    {cli_answers_settings, settings, lp_option_settings, cli_data_settings}};
