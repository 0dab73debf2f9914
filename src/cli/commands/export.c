#include "cli/cli.h"

#include "answers/annotators.h"
#include "base/files/names.h"
#include "io/export.h"

#include <signal.h>
#include <string.h>

static const lp_setting settings[] = {
    {"out", "PATH", "the .csv or .npz file, or the new folder, to write", LP_SETTING_TEXT},
    {"format", "NAME", "what to write, unless the path's ending says it", LP_SETTING_TEXT,
     .choices = &lp_export_formats},
    {0},
};

/* A folder's draft has a name, so an interruption has to unwind in order to remove it. */
static volatile sig_atomic_t interruption;
static bool (*draw_progress)(void *user, const char *stage, double done);

static void interrupt(int signal) {
    interruption = signal;
}

static bool go_on(void *user, const char *stage, double done) {
    return !interruption && (!draw_progress || draw_progress(user, stage, done));
}

static lp_status export_or_unwind(cli *app, const lp_data *data, const char *out) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < LP_COUNT(signals); i++)
        if (signal(signals[i], interrupt) == SIG_IGN)
            signal(signals[i], SIG_IGN);
    draw_progress = app->ctx.progress;
    app->ctx.progress = go_on;
    const lp_status status = lp_export(&app->ctx, data, cli_text(app, "format"), out);
    if (interruption) {
        cli_clear_bar(app);
        signal(interruption, SIG_DFL);
        raise(interruption);
    }
    return status;
}

/* A person's answer takes the place of any other label. */
static lp_status apply_answers(cli *app, lp_data *data) {
    lp_context *ctx = &app->ctx;
    LP_AUTO(lp_answers_release) lp_answers *lines = NULL;
    LP_AUTO(lp_answers_release) lp_answers *answers = NULL;
    LP_TRY(cli_read_answers(app, data, &lines));
    LP_TRY(lp_answers_settle(ctx, data, lines, &answers));
    for (const lp_given *given = app->given; given < app->given + app->given_count; given++)
        if (given->setting == cli_answers_settings)
            LP_TRY(lp_data_add_input(ctx, data, given->text));
    LP_TRY(lp_data_make_labels(ctx, data));
    for (const lp_question *q = answers->at; q < answers->at + answers->count; q++) {
        if (!q->label)
            continue;
        LP_TRY(lp_classes_add(ctx, &data->arena, &data->classes, q->label, &data->labels[q->row]));
        if (data->confidences)
            data->confidences[q->row] = "1.0000";
        if (data->label_sources)
            data->label_sources[q->row] = "answer";
    }
    const lp_texts names = data->classes.names;
    return lp_data_rename_classes(ctx, data, &names);
}

static lp_status export_data(cli *app) {
    lp_context *ctx = &app->ctx;
    const char *out = cli_text(app, "out");
    if (!out)
        return LP_FAIL(ctx, LP_BAD_OPTION, "export needs --out PATH");
    LP_TRY(lp_export_check(ctx, cli_text(app, "format"), out));
    LP_AUTO(lp_data_release) lp_data *data = NULL;
    const char *format = cli_text(app, "format");
    lp_read_options options = {.verbatim = format ? strcmp(format, "csv") == 0
                                                  : lp_name_fits(out, "*.csv")};
    LP_TRY(cli_apply(app, cli_data_settings, &options));
    LP_TRY(lp_data_read(ctx, app->operands[0], &options, &data));
    if (cli_text(app, "answers"))
        LP_TRY(apply_answers(app, data));
    LP_TRY(export_or_unwind(app, data, out));
    const size_t rows = data->values.rows, labelled = lp_data_labelled_rows(data);
    cli_row(app, "Rows", "%zu, of which %zu are labelled", rows, labelled);
    cli_row(app, "Written to", "%s", out);
    json_auto_t *result =
        json_pack("{s:o, s:o}", "rows", lp_json_count(rows), "labelled", lp_json_count(labelled));
    return cli_json(app, result);
}

const cli_command cli_export = {
    {"export", "write data with its labels as CSV, NPZ, IDX or class folders"},
    "DATA [--labels labels.csv] --out PATH",
    1,
    1,
    export_data,
    {settings, cli_answers_settings, cli_data_settings}};
