#include "cli/cli.h"

#include "pipeline/options.h"
#include "report/result.h"

#include <unistd.h>

static lp_status add_questions(cli *app) {
    lp_context *ctx = &app->ctx;
    const char *path;
    lp_options options;
    LP_TRY(cli_answers_path(app, &path));
    LP_TRY(cli_options(app, &options));
    LP_AUTO(lp_data_release) lp_data *data = NULL;
    LP_TRY(cli_read_data(app, 0, &data));
    LP_AUTO(lp_answers_release) lp_answers *answers = NULL;
    LP_TRY(access(path, F_OK) == 0 ? lp_answers_read(ctx, path, data, &answers)
                                   : lp_answers_new(ctx, &answers));
    LP_AUTO(lp_prepared_release) lp_prepared *prepared = NULL;
    LP_TRY(lp_prepare(ctx, data, &options, &prepared));
    const size_t before = answers->count;
    LP_TRY(lp_select(ctx, prepared, &options, answers));
    LP_TRY(cli_write_questions(app, path, data, answers));
    json_auto_t *result = json_pack("{s:o, s:o}", "rows", lp_json_count(data->values.rows),
                                    "representatives", lp_rows_json(answers, before));
    return cli_json(app, result);
}

const cli_command cli_select = {{"select", "add questions to an answers file, and draw them"},
                                "DATA --answers FILE",
                                0,
                                1,
                                add_questions,
                                {cli_answers_settings, lp_option_settings, cli_data_settings}};
