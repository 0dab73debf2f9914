/* What the commands of the main job share. */
#include "cli/cli.h"

#include "cli/labelling.h"
#include "session/options.h"

const lp_setting cli_answers_settings[] = {
    {"answers", "FILE", "the CSV file of questions and answers", LP_SETTING_TEXT}, {0}};
const lp_setting cli_out_settings[] = {
    {"out", "DIR", "the folder to write the results to", LP_SETTING_TEXT}, {0}};

/* The first pass finds the recipe, and the second overrides what the recipe set. */
lp_status cli_options_variant(cli *app, size_t variant, lp_options *options) {
    *options = lp_options_default();
    LP_TRY(cli_apply_variant(app, lp_option_settings, variant, options));
    LP_TRY(lp_options_recipe(&app->ctx, options->recipe, options));
    return cli_apply_variant(app, lp_option_settings, variant, options);
}

lp_status cli_options(cli *app, lp_options *options) {
    LP_TRY(cli_apply(app, lp_option_settings, options)); /* Refuses lists. */
    return cli_options_variant(app, 0, options);
}

lp_status cli_answers_path(cli *app, const char **path) {
    *path = cli_text(app, "answers");
    if (!*path)
        return LP_FAIL(&app->ctx, LP_BAD_OPTION, "%s needs --answers FILE",
                       app->command->choice.name);
    return LP_OK;
}

lp_status cli_write_questions(cli *app, const char *path, const lp_data *data,
                              const lp_answers *answers) {
    LP_TRY(lp_answers_write(&app->ctx, path, data, answers));
    return cli_draw_questions(app, path, data, answers);
}
