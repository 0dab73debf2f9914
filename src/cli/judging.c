#include "cli/judging.h"

#include <string.h>

typedef struct options {
    double test_fraction;
    const char *scores;
} options;

static const lp_choice depths[] = {{"quick", "those that take no longer than reading the rows"},
                                   {"all", "also those that need every pair of rows"}};
static const lp_choices depth_choices = LP_CHOICES("scores", depths);

const lp_setting cli_judging_settings[] = {
    {"test-fraction", "F", "hold out this share of the rows, and score on them",
     LP_FIELD(NUMBER, options, test_fraction), 0, 1},
    {"scores", "WHICH", "the scores to work out (quick)", LP_FIELD(TEXT, options, scores),
     .choices = &depth_choices},
    {0},
};

static lp_status hold_out(cli *app, double fraction, lp_split *split, lp_data **data) {
    lp_context *ctx = &app->ctx;
    LP_AUTO(lp_data_release) lp_data *all = LP_TAKE(*data);
    const size_t rows = all->values.rows, tests = (size_t)ceil(fraction * (double)rows);
    if (tests == rows)
        return LP_FAIL(ctx, LP_BAD_OPTION,
                       "--test-fraction %g leaves none of the %zu rows to fit on", fraction, rows);
    const lp_holdout holdout = {.test_rows = tests, .seed = ctx->seed, .in_order = true};
    *split = (lp_split){.rows = rows, .kept = rows - tests};
    return lp_data_split(ctx, all, holdout, data, &split->row_of);
}

lp_status cli_read_judged(cli *app, cli_judging *judging, lp_data **data) {
    options given = {0, depths[0].name};
    LP_TRY(cli_apply(app, cli_judging_settings, &given));
    if (given.test_fraction > 0 && cli_text(app, "test"))
        return LP_FAIL(&app->ctx, LP_BAD_OPTION, "give --test or --test-fraction, not both");
    *judging = (cli_judging){.all_scores = strcmp(given.scores, "all") == 0,
                             .held_out = given.test_fraction > 0 || cli_text(app, "test")};
    LP_TRY(cli_read_data(app, 0, data));
    return given.test_fraction > 0 ? hold_out(app, given.test_fraction, &judging->split, data)
                                   : LP_OK;
}
