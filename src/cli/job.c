/* What the commands of the main job share. */
#include "cli/cli.h"

#include "cli/labelling.h"
#include "session/options.h"

const lp_setting cli_answers_settings[] = {
    {"answers", "FILE",
     "the CSV file of questions and answers; run, review and export merge several",
     LP_SETTING_TEXT},
    {0}};
const lp_setting cli_out_settings[] = {
    {"out", "DIR", "the folder to write the results to", LP_SETTING_TEXT}, {0}};

lp_status cli_options(cli *app, lp_options *options) {
    LP_TRY(cli_apply(app, lp_option_settings, options)); /* Refuses lists. */
    return lp_options_variant(&app->ctx, &app->arena, cli_givens(app), 0, options);
}

/* NULL beyond the last. */
static const char *answers_at(const cli *app, size_t index) {
    for (size_t i = 0; i < app->given_count; i++)
        if (app->given[i].setting == cli_answers_settings && !index--)
            return app->given[i].text;
    return NULL;
}

lp_status cli_answers_path(cli *app, const char **path) {
    *path = cli_text(app, "answers");
    if (!*path)
        return LP_FAIL(&app->ctx, LP_BAD_OPTION, "%s needs --answers FILE",
                       app->command->choice.name);
    if (answers_at(app, 1))
        return LP_FAIL(&app->ctx, LP_BAD_OPTION,
                       "%s works on one --answers FILE; `labelprop review` merges several into one "
                       "with --merged",
                       app->command->choice.name);
    return LP_OK;
}

static lp_status merge_files(cli *app, const lp_data *data, lp_answers **answers) {
    LP_TRY(lp_answers_new(&app->ctx, answers));
    for (size_t i = 0; answers_at(app, i); i++) {
        LP_AUTO(lp_answers_release) lp_answers *read = NULL;
        LP_TRY(lp_answers_read(&app->ctx, answers_at(app, i), data, &read));
        LP_TRY(lp_answers_merge(&app->ctx, *answers, read, answers_at(app, i)));
    }
    return LP_OK;
}

lp_status cli_read_answers(cli *app, const lp_data *data, lp_answers **answers) {
    if (!answers_at(app, 0))
        return LP_OK;
    LP_AUTO(lp_answers_release) lp_answers *all = NULL;
    lp_consensus agreement;
    LP_TRY(answers_at(app, 1) ? merge_files(app, data, &all)
                              : lp_answers_read(&app->ctx, answers_at(app, 0), data, &all));
    LP_TRY(lp_answers_agreement(&app->ctx, data, all, NULL, &agreement));
    if (agreement.disputed)
        lp_note(&app->ctx,
                "%zu disputed %s no answer until a majority or a decision settles it; `labelprop "
                "review` lists the disputes",
                agreement.disputed, agreement.disputed == 1 ? "row has" : "rows each have");
    *answers = LP_TAKE(all);
    return LP_OK;
}

lp_status cli_spare_answers(cli *app, const lp_outputs *outputs) {
    for (size_t i = 0; answers_at(app, i); i++)
        LP_TRY(lp_outputs_spare(&app->ctx, outputs, answers_at(app, i)));
    return LP_OK;
}

lp_status cli_write_questions(cli *app, const char *path, const lp_data *data,
                              const lp_answers *answers) {
    LP_TRY(lp_answers_write(&app->ctx, path, data, answers));
    return cli_draw_questions(app, path, data, answers);
}
