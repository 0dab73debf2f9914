#include "cli/cli.h"

#include "report/result.h"
#include "report/tutorial_page.h"

#include <unistd.h>

typedef struct tutorial_options {
    double percentile;
    bool grid;
} tutorial_options;

static const lp_setting settings[] = {
    {"percentile", "P", "share of each cluster that is kept (75)",
     LP_FIELD(NUMBER, tutorial_options, percentile), 0, 100},
    {"grid", NULL, "also search for the best number of centres, from 2 to 99",
     LP_FIELD(FLAG, tutorial_options, grid)},
    {0},
};

static json_t *correct_json(const lp_ladder *ladder) {
    json_t *correct = json_object();
    for (size_t i = 0; i < LP_TUTORIAL_STEPS; i++)
        lp_json_set(&correct, lp_tutorial_steps[i].key, lp_json_count(ladder->test[i].right));
    return correct;
}

static json_t *grid_json(const lp_grid *grid) {
    json_t *right = json_object();
    for (size_t i = 0; i < LP_GRID_SIZE; i++) {
        char centres[24];
        snprintf(centres, sizeof centres, "%zu", LP_GRID_FIRST + i);
        lp_json_set(&right, centres, lp_json_count(grid->validation[i].right));
    }
    return json_pack("{s:o, s:o}", "validation_correct", right, "correct",
                     lp_json_count(grid->test.right));
}

static json_t *lesson_json(const lp_lesson *lesson) {
    json_t *result = json_pack("{s:o, s:f, s:o, s:o}", "representatives",
                               lp_rows_json(lesson->tutorial->questions, 0), "inertia",
                               lesson->tutorial->inertia, "correct", correct_json(&lesson->typed),
                               "correct_with_true_labels", correct_json(&lesson->truth));
    if (lesson->grid) {
        lp_json_set(&result, "best_k", lp_json_count(lesson->grid->best));
        lp_json_set(&result, "grid", grid_json(lesson->grid));
    }
    return result;
}

static lp_status print_lesson(cli *app, const lp_lesson *lesson) {
    const lp_grid *grid = lesson->grid;
    lp_table table;
    LP_TRY(lp_lesson_tabulate(&app->ctx, &app->arena, lesson, &table));
    cli_clear_bar(app);
    lp_table_write(stdout, &table, LP_TABLE_TEXT);
    if (grid) {
        const lp_tally *best = &grid->validation[grid->best - LP_GRID_FIRST];
        printf("\nGrid search: k = %zu, with %zu of %zu in cross-validation and %zu of %zu test "
               "rows\n",
               grid->best, best->right, best->count, grid->test.right, grid->test.count);
    }
    return LP_OK;
}

static lp_status write_out(cli *app, const char *folder, const lp_lesson *lesson,
                           const json_t *result) {
    lp_context *ctx = &app->ctx;
    LP_OUTPUTS(outputs);
    FILE *stream;
    LP_TRY(lp_outputs_open_in(ctx, &outputs, folder, "result.json", &stream));
    LP_TRY(lp_json_print(ctx, stream, result));
    LP_TRY(lp_outputs_open_in(ctx, &outputs, folder, "report.html", &stream));
    LP_TRY(lp_lesson_page(ctx, stream, lesson, app->argv));
    LP_TRY(lp_outputs_spare(ctx, &outputs, cli_text(app, "answers")));
    return cli_commit_results(app, NULL, &outputs);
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
    if (path)
        LP_TRY(cli_answers_path(app, &path));
    LP_TUTORIAL(tutorial);
    LP_TRY(lp_tutorial_start(ctx, options.percentile, &tutorial));
    if (path && access(path, F_OK) != 0)
        return ask_reader(app, path, &tutorial);
    LP_AUTO(lp_answers_release) lp_answers *answers = NULL;
    if (path)
        LP_TRY(lp_answers_read(ctx, path, tutorial.digits, &answers));
    lp_grid grid;
    lp_lesson lesson = {.tutorial = &tutorial,
                        .answers = answers ? answers : tutorial.questions,
                        .grid = options.grid ? &grid : NULL};
    LP_TRY(lp_tutorial_climb(ctx, &tutorial, lesson.answers, &lesson.typed));
    LP_TRY(lp_tutorial_climb(ctx, &tutorial, NULL, &lesson.truth));
    if (options.grid)
        LP_TRY(lp_grid_search(ctx, tutorial.digits, &tutorial.options, &grid));

    json_auto_t *result = lesson_json(&lesson);
    if (out)
        LP_TRY(write_out(app, out, &lesson, result));
    return app->common.json ? cli_json(app, result) : print_lesson(app, &lesson);
}

const cli_command cli_tutorial = {
    .choice = {"tutorial", "reproduce the half-supervised tutorial on the digits"},
    .operands = "",
    .least = 0,
    .most = 0,
    .run = reproduce,
    .tables = {cli_answers_settings, cli_out_settings, settings}};
