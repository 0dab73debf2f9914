#include "cli/cli.h"

#include "pipeline/tutorial.h"
#include "report/result.h"

#include <unistd.h>

typedef struct tutorial_options {
    double percentile;
} tutorial_options;

static const lp_setting settings[] = {
    {"percentile", "P", "share of each cluster that is kept (75)", LP_SETTING_NUMBER,
     offsetof(tutorial_options, percentile), 0, 100},
    {0},
};

static json_t *correct_json(const lp_ladder *ladder) {
    json_t *correct = json_object();
    for (size_t i = 0; i < LP_TUTORIAL_STEPS; i++)
        lp_json_set(&correct, lp_tutorial_steps[i].key, lp_json_count(ladder->test[i].right));
    return correct;
}

static void print_ladder(const lp_ladder *typed, const lp_ladder *truth) {
    printf("Test rows right, of %-12zu %12s %10s %12s\n", typed->test[0].count, "typed labels",
           "published", "true labels");
    for (size_t i = 0; i < LP_TUTORIAL_STEPS; i++)
        printf("%-32s %12zu %10zu %12zu\n", lp_tutorial_steps[i].title, typed->test[i].right,
               lp_tutorial_steps[i].published, truth->test[i].right);
    printf("\nPropagated labels right, of %-4zu %12zu %10s %12zu\n", typed->propagated.count,
           typed->propagated.right, "", truth->propagated.right);
}

static lp_status ask_reader(cli *app, const char *path, lp_tutorial *tutorial) {
    for (size_t i = 0; i < tutorial->questions->count; i++)
        LP_TRY(lp_answers_fill(&app->ctx, tutorial->questions, i, NULL));
    LP_TRY(cli_write_questions(app, path, tutorial->digits, tutorial->questions));
    cli_row(app, "Next", "type the labels into the file, and run this command again");
    json_auto_t *result =
        json_pack("{s:o, s:f, s:n}", "representatives", lp_rows_json(tutorial->questions, 0),
                  "inertia", tutorial->inertia, "correct");
    return cli_json(app, result);
}

static lp_status reproduce(cli *app) {
    lp_context *ctx = &app->ctx;
    const char *path = cli_text(app, "answers"), *out = cli_text(app, "out");
    tutorial_options options = {.percentile = 75};
    LP_TRY(cli_apply(app, settings, &options));
    LP_TUTORIAL(tutorial);
    LP_TRY(lp_tutorial_start(ctx, options.percentile, &tutorial));
    if (path && access(path, F_OK) != 0)
        return ask_reader(app, path, &tutorial);
    LP_AUTO(lp_answers_release) lp_answers *answers = NULL;
    if (path)
        LP_TRY(lp_answers_read(ctx, path, tutorial.digits, &answers));
    lp_ladder typed, truth;
    LP_TRY(lp_tutorial_climb(ctx, &tutorial, answers ? answers : tutorial.questions, &typed));
    LP_TRY(lp_tutorial_climb(ctx, &tutorial, NULL, &truth));

    json_auto_t *result =
        json_pack("{s:o, s:f, s:o, s:o}", "representatives", lp_rows_json(tutorial.questions, 0),
                  "inertia", tutorial.inertia, "correct", correct_json(&typed),
                  "correct_with_true_labels", correct_json(&truth));
    if (out) {
        LP_OUTPUTS(outputs);
        FILE *stream;
        LP_TRY(lp_outputs_open_in(ctx, &outputs, out, "result.json", &stream));
        LP_TRY(lp_json_print(ctx, stream, result));
        LP_TRY(lp_outputs_spare(ctx, &outputs, path));
        LP_TRY(lp_outputs_commit(ctx, &outputs));
    }
    cli_clear_bar(app);
    if (!app->common.json)
        print_ladder(&typed, &truth);
    return cli_json(app, result);
}

const cli_command cli_tutorial = {
    {"tutorial", "reproduce the half-supervised tutorial on the digits"},
    "",
    0,
    0,
    reproduce,
    {cli_answers_settings, cli_out_settings, settings}};
