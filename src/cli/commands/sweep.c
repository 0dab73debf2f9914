#include "cli/cli.h"

#include "cli/team.h"
#include "experiment/sweep/desk.h"
#include "experiment/sweep/plan.h"
#include "report/sweep/json.h"
#include "report/sweep/page.h"
#include "session/options.h"

typedef struct data_sets {
    lp_data *at[LP_MOST_SUBJECTS];
    size_t count;
} data_sets;

static void data_sets_clear(data_sets *sets) {
    for (size_t d = 0; d < sets->count; d++)
        lp_data_free(sets->at[d]);
}

static lp_status read_data_sets(cli *app, data_sets *sets) {
    if (app->operand_count > 1 && (cli_text(app, "labels") || cli_text(app, "test")))
        return LP_FAIL(&app->ctx, LP_BAD_OPTION,
                       "--labels and --test are for one DATA, not several");
    for (; sets->count < lp_max(app->operand_count, 1); sets->count++)
        LP_TRY(cli_read_data(app, sets->count, &sets->at[sets->count]));
    return LP_OK;
}

static lp_status print_tables(cli *app, const lp_findings *findings) {
    const lp_sweep *sweep = findings->sweep;
    lp_sweep_tables tables;
    LP_TRY(lp_sweep_tabulate(&app->ctx, &app->arena, findings, &tables));
    const lp_table *printed[] = {&tables.accuracy, &tables.differences, &tables.cost,
                                 &tables.ranks};
    for (size_t i = 0; i < LP_COUNT(printed); i++)
        if (printed[i]->cells.count > printed[i]->columns) {
            lp_table_write(stdout, printed[i], LP_TABLE_TEXT);
            putchar('\n');
        }
    cli_row(app, "Prices", "%g seconds a label, %g an hour", sweep->design.seconds_per_label,
            sweep->design.hourly_rate);
    cli_row(app, "Trials", "%zu, with %zu of each setting", sweep->trial_count,
            sweep->design.repeats);
    cli_row(app, "Seconds", "%.2f", lp_clock() - app->started);
    if (cli_text(app, "out"))
        cli_row(app, "Written to", "%s", cli_text(app, "out"));
    return LP_OK;
}

static lp_status lead(cli *app, const cli_team *team, lp_sweep *sweep) {
    lp_context *ctx = &app->ctx;
    const char *out = cli_text(app, "out");
    LP_DESK(desk);
    lp_findings findings;
    LP_TRY(lp_desk_open(ctx, sweep, out, &desk));
    LP_TRY(cli_team_run(ctx, team, sweep, &desk.dealer));
    LP_TRY(lp_findings_make(ctx, &app->arena, sweep, &findings));
    json_auto_t *result = lp_sweep_json(&findings);
    if (out) {
        LP_OUTPUTS(outputs);
        LP_TRY(lp_sweep_report(ctx, &outputs, out, &findings, result, app->argv));
        LP_TRY(cli_commit_results(app, sweep->subjects[0].data, &outputs));
    }
    cli_clear_bar(app);
    return app->common.json ? cli_json(app, result) : print_tables(app, &findings);
}

static lp_status take_part(cli *app, const cli_team *team, const lp_design *design) {
    lp_context *ctx = &app->ctx;
    if (team->place.rank > 0)
        ctx->note = NULL;
    if (team->link)
        ctx->progress = NULL;
    if (team->link && !cli_text(app, "threads"))
        ctx->threads = cli_team_threads(ctx, team);
    LP_AUTO(data_sets_clear) data_sets sets = {0};
    LP_TRY(read_data_sets(app, &sets));
    const lp_sweep_request request = {.data = (const lp_data *const *)sets.at,
                                      .data_count = sets.count};
    lp_sweep sweep;
    LP_TRY(lp_sweep_plan(ctx, &app->arena, design, &request, &sweep));
    return team->place.rank > 0 ? cli_team_run(ctx, team, &sweep, NULL) : lead(app, team, &sweep);
}

static lp_status run_sweep(cli *app) {
    lp_design design;
    LP_TRY(lp_design_read(&app->ctx, &app->arena, cli_givens(app), &design));
    cli_team team;
    lp_status status = cli_team_join(&app->ctx, &team);
    if (status == LP_OK)
        status = take_part(app, &team, &design);
    return cli_team_leave(&app->ctx, &team, status);
}

const cli_command cli_sweep = {
    .choice = {"sweep", "find what accuracy costs in labels; run's options may be comma lists"},
    .operands = "[DATA...]",
    .least = 0,
    .most = LP_MOST_SUBJECTS,
    .run = run_sweep,
    .tables = {lp_design_settings, lp_protocol_settings, cli_out_settings, lp_option_settings,
               cli_data_settings}};
