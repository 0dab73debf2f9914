#include "cli/cli.h"

#include "base/number.h"
#include "cli/team.h"
#include "experiment/trial_log.h"
#include "report/sweep_page.h"
#include "session/options.h"

#include <string.h>

enum { NOTE_SECONDS = 30 }; /* Between two reports of progress where no bar can be drawn. */

static const char default_recipes[] = "committee,tutorial,random";
static const char default_budgets[] = "10,20,50,100,200,500,1000";

typedef struct request {
    size_t trials;
    lp_prices prices;
    lp_options *settings;
    size_t count;
    bool own_budgets;
} request;

static const lp_setting settings[] = {
    {"trials", "N", "runs of each setting, with rising seeds (10)",
     LP_FIELD(COUNT, request, trials), 1, 10000},
    {"target", "ACCURACY", "to find the cost of: 0.95 or 95 (nine tenths of the ceiling)",
     LP_FIELD(NUMBER, request, prices.target), 0.001, 100},
    {"seconds-per-label", "S", "what an answer takes a person (5)",
     LP_FIELD(NUMBER, request, prices.seconds_per_label), 0, 1e9},
    {"hourly-rate", "MONEY", "what that person's hour costs (20)",
     LP_FIELD(NUMBER, request, prices.hourly_rate), 0, 1e9},
    {0},
};

/* Acts as if an option of the run had been typed, unless it was. */
static lp_status assume(cli *app, const char *name, const char *text) {
    if (cli_text(app, name))
        return LP_OK;
    const lp_setting *setting = lp_option_settings;
    while (strcmp(setting->name, name) != 0)
        setting++;
    cli_given *given;
    LP_NEW(&app->ctx, &app->arena, given, app->given_count + 1);
    memcpy(given, app->given, app->given_count * sizeof *given);
    given[app->given_count++] = (cli_given){setting, text};
    app->given = given;
    return LP_OK;
}

static lp_status read_request(cli *app, request *r) {
    *r = (request){.trials = 10,
                   .prices = {.seconds_per_label = 5, .hourly_rate = 20},
                   .own_budgets = cli_text(app, "budget")};
    LP_TRY(cli_apply(app, settings, r));
    r->prices.target /= r->prices.target > 1 ? 100 : 1;
    /* Whoever names a stage is studying that stage, within the default recipe. */
    if (!cli_text(app, "features") && !cli_text(app, "select") && !cli_text(app, "propagate") &&
        !cli_text(app, "classifier"))
        LP_TRY(assume(app, "recipe", default_recipes));
    LP_TRY(assume(app, "budget", default_budgets));
    LP_TRY(cli_count_variants(app, lp_option_settings, &r->count));
    LP_NEW(&app->ctx, &app->arena, r->settings, r->count);
    for (size_t i = 0; i < r->count; i++)
        LP_TRY(cli_options_variant(app, i, &r->settings[i]));
    return LP_OK;
}

/* The default budgets stop at the size of the pool. */
static void drop_large_budgets(request *r, size_t rows) {
    const size_t most = lp_max(rows, r->settings[0].budget), count = r->count;
    r->count = 0;
    for (size_t i = 0; i < count; i++)
        if (r->settings[i].budget <= most)
            r->settings[r->count++] = r->settings[i];
}

/* Rank 0's books. */
typedef struct desk {
    cli *app;
    lp_sweep *sweep;
    lp_trial_log *log; /* NULL without --out. */
    double started, noted, spent_before;
} desk;

static void show_progress(desk *d) {
    const lp_sweep *sweep = d->sweep;
    lp_context *ctx = &d->app->ctx;
    const double now = lp_clock(), spent = sweep->spent - d->spent_before;
    const double left = lp_sweep_seconds_left(sweep), wait = left * (now - d->started) / spent;
    char text[80];
    snprintf(text, sizeof text, "%zu of %zu trials, about %s left", sweep->finished,
             sweep->trial_count, lp_write_duration(wait).text);
    if (ctx->progress) {
        ctx->progress(ctx->user, text, sweep->spent / (sweep->spent + left));
    } else if (now - d->noted > NOTE_SECONDS) {
        d->noted = now;
        lp_note(ctx, "%s", text);
    }
}

static size_t deal(void *user, size_t end) {
    return lp_sweep_deal(((desk *)user)->sweep, end);
}

static lp_status collect(lp_context *ctx, void *user, size_t number, lp_outcome outcome) {
    desk *d = user;
    lp_trial *trial = &d->sweep->trials[number];
    if (trial->done) /* Its batch was cut short by an interruption, and has been run again. */
        return LP_OK;
    lp_sweep_record(d->sweep, trial, outcome);
    if (trial->setup->every_label)
        return LP_OK;
    show_progress(d);
    return d->log ? lp_trial_log_append(ctx, d->log, d->sweep, trial) : LP_OK;
}

static lp_status write_out(cli *app, const char *folder, const lp_costs *costs,
                           const lp_sweep_tables *tables, const json_t *result) {
    lp_context *ctx = &app->ctx;
    LP_OUTPUTS(outputs);
    FILE *stream;
    LP_TRY(lp_outputs_open_in(ctx, &outputs, folder, "trials.csv", &stream));
    lp_trials_print(stream, costs->sweep);
    LP_TRY(lp_outputs_open_in(ctx, &outputs, folder, "result.json", &stream));
    LP_TRY(lp_json_print(ctx, stream, result));
    LP_TRY(lp_sweep_report(ctx, &outputs, folder, costs, tables, app->argv));
    return cli_commit_results(app, costs->sweep->data, &outputs);
}

static lp_status conclude(cli *app, const lp_sweep *sweep, lp_prices prices) {
    const char *out = cli_text(app, "out");
    lp_costs costs;
    lp_sweep_tables tables;
    LP_TRY(lp_costs_find(&app->ctx, &app->arena, sweep, prices, &costs));
    LP_TRY(lp_sweep_tabulate(&app->ctx, &app->arena, &costs, &tables));
    json_auto_t *result = lp_sweep_json(&costs);
    if (out)
        LP_TRY(write_out(app, out, &costs, &tables, result));
    cli_clear_bar(app);
    const lp_table *printed[] = {&tables.accuracy, &tables.differences, &tables.cost};
    for (size_t i = 0; !app->common.json && i < LP_COUNT(printed); i++)
        if (printed[i]->cells.count > printed[i]->columns) {
            lp_table_write(stdout, printed[i], LP_TABLE_TEXT);
            putchar('\n');
        }
    cli_row(app, "Prices", "%g seconds a label, %g an hour", prices.seconds_per_label,
            prices.hourly_rate);
    cli_row(app, "Trials", "%zu, with %zu of each setting", sweep->trial_count, sweep->repeats);
    cli_row(app, "Seconds", "%.2f", lp_clock() - app->started);
    if (out)
        cli_row(app, "Written to", "%s", out);
    return cli_json(app, result);
}

static lp_status lead(cli *app, const cli_team *team, lp_sweep *sweep, lp_prices prices) {
    lp_context *ctx = &app->ctx;
    const char *out = cli_text(app, "out");
    LP_TRIAL_LOG(log);
    if (out)
        LP_TRY(lp_trial_log_open(ctx, out, sweep, &log));
    if (sweep->finished)
        lp_note(ctx, "resuming: %s has %zu of the %zu trials", log.path, sweep->finished,
                sweep->trial_count);
    if (!sweep->has_test)
        lp_note(ctx, "%s has no labelled test set, so trials are judged by their pool accuracy",
                sweep->data->source);
    desk d = {.app = app,
              .sweep = sweep,
              .log = out ? &log : NULL,
              .started = lp_clock(),
              .noted = lp_clock(),
              .spent_before = sweep->spent};
    LP_TRY(
        cli_team_run(ctx, team, sweep, &(lp_dealer){.deal = deal, .collect = collect, .user = &d}));
    return conclude(app, sweep, prices);
}

static lp_status take_part(cli *app, const cli_team *team, request *r) {
    lp_context *ctx = &app->ctx;
    if (team->place.rank > 0)
        ctx->note = NULL;
    if (team->link)
        ctx->progress = NULL;
    if (team->link && !cli_text(app, "threads"))
        ctx->threads = cli_team_threads(ctx, team);
    LP_AUTO(lp_data_release) lp_data *data = NULL;
    LP_TRY(cli_read_data(app, 0, &data));
    if (!r->own_budgets)
        drop_large_budgets(r, data->values.rows);
    lp_sweep sweep;
    LP_TRY(lp_sweep_plan(ctx, &app->arena, data, r->settings, r->count, r->trials, &sweep));
    return team->place.rank > 0 ? cli_team_run(ctx, team, &sweep, NULL)
                                : lead(app, team, &sweep, r->prices);
}

static lp_status run_sweep(cli *app) {
    request r;
    LP_TRY(read_request(app, &r));
    cli_team team;
    lp_status status = cli_team_join(&app->ctx, &team);
    if (status == LP_OK)
        status = take_part(app, &team, &r);
    return cli_team_leave(&app->ctx, &team, status);
}

const cli_command cli_sweep = {
    .choice = {"sweep", "find what accuracy costs in labels; run's options may be comma lists"},
    .operands = "[DATA]",
    .least = 0,
    .most = 1,
    .run = run_sweep,
    .tables = {settings, cli_out_settings, lp_option_settings, cli_data_settings}};
