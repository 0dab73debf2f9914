#include "report/sweep/page.h"

#include "experiment/sweep/trial_log.h"
#include "render/page.h"
#include "report/sweep/plots.h"

typedef struct report {
    lp_arena *arena;
    lp_outputs *outputs;
    const char *folder;
    const lp_findings *findings;
    const lp_sweep *sweep;
    lp_sweep_tables tables;
    FILE *page;
} report;

static lp_status open_file(lp_context *ctx, const report *r, const char *stem,
                           const char *extension, FILE **stream) {
    const char *name;
    LP_TRY(lp_format(ctx, r->arena, &name, "%s.%s", stem, extension));
    return lp_outputs_open_in(ctx, r->outputs, r->folder, name, stream);
}

static lp_status add_plot(lp_context *ctx, const report *r, const char *stem, const lp_plot *panels,
                          size_t count) {
    FILE *stream;
    LP_TRY(open_file(ctx, r, stem, "svg", &stream));
    LP_TRY(lp_plot_write_panels(ctx, stream, panels, count));
    if (count == 1)
        return lp_page_plot(ctx, r->page, panels);
    lp_page_grid_begin(r->page);
    for (size_t i = 0; i < count; i++)
        LP_TRY(lp_page_plot(ctx, r->page, &panels[i]));
    lp_page_grid_end(r->page);
    return LP_OK;
}

static lp_status add_table(lp_context *ctx, const report *r, const char *stem,
                           const lp_table *table) {
    FILE *stream;
    LP_TRY(open_file(ctx, r, stem, "md", &stream));
    lp_table_write(stream, table, LP_TABLE_MARKDOWN);
    LP_TRY(open_file(ctx, r, stem, "tex", &stream));
    lp_table_write(stream, table, LP_TABLE_LATEX);
    if (table->cells.count > table->columns)
        lp_table_write(r->page, table, LP_TABLE_HTML);
    return LP_OK;
}

static lp_status add_panels(lp_context *ctx, const report *r, bool errors) {
    lp_plot *panels;
    LP_TRY(lp_sweep_panels(ctx, r->arena, r->findings, errors, &panels));
    return add_plot(ctx, r, errors ? "error" : "cost", panels, r->sweep->subject_count);
}

static lp_status add_ranks(lp_context *ctx, const report *r) {
    lp_plot plot;
    lp_page_heading(r->page, "Ranks");
    lp_page_text(r->page,
                 "On each data set the methods are ranked by their mean %s. The first, %s, is "
                 "compared with each other one by Wilcoxon's signed-rank test over the data sets, "
                 "with Holm's correction for the number of methods.",
                 r->sweep->design.measure->title, r->sweep->methods[0].name);
    LP_TRY(lp_sweep_rank_plot(ctx, r->arena, r->findings, &plot));
    LP_TRY(add_plot(ctx, r, "ranks", &plot, 1));
    return add_table(ctx, r, "ranks", &r->tables.ranks);
}

static lp_status add_costs(lp_context *ctx, const report *r) {
    lp_page_heading(r->page, "What the target costs");
    lp_page_text(
        r->page,
        "The answers at which each method's mean first reaches the target, read between budgets "
        "on the log axis and never beyond them, at %g seconds a label and %g an hour. "
        "An answer's worth is the number of labels on random rows, without propagation, "
        "that it replaces.",
        r->sweep->design.seconds_per_label, r->sweep->design.hourly_rate);
    return add_table(ctx, r, "cost", &r->tables.cost);
}

static lp_status begin_page(lp_context *ctx, const report *r) {
    const lp_sweep *sweep = r->sweep;
    const lp_sweep_subject *first = sweep->subjects;
    const char *sizes = "", *title, *subtitle;
    if (sweep->subject_count > 1) {
        LP_TRY(lp_format(ctx, r->arena, &title, "The cost of labelling %zu data sets",
                         sweep->subject_count));
    } else {
        LP_TRY(lp_format(ctx, r->arena, &title, "The cost of labelling %s",
                         lp_page_name(first->data).text));
        LP_TRY(lp_format(ctx, r->arena, &sizes, "%zu pool rows, %zu test rows, %zu classes. ",
                         first->pool_rows, first->test_rows, first->data->classes.names.count));
    }
    LP_TRY(lp_format(
        ctx, r->arena, &subtitle,
        "%sEach setting ran with %zu seed%s, and the data's labels stood in for the person.", sizes,
        sweep->design.repeats, sweep->design.repeats > 1 ? "s" : ""));
    lp_page_begin(r->page, title, subtitle);
    return LP_OK;
}

static lp_status write_page(lp_context *ctx, const report *r, char *const *argv) {
    const lp_sweep *sweep = r->sweep;
    const bool several = sweep->subject_count > 1;
    LP_TRY(begin_page(ctx, r));
    if (several)
        LP_TRY(add_ranks(ctx, r));
    lp_page_heading(r->page, lp_score_title(sweep, NULL, sweep->design.measure->title).text);
    lp_page_text(r->page,
                 "Means over the seeds. Their 95%% intervals cover the luck of the seed%s.",
                 sweep->design.test_fraction > 0 ? ", which also draws the test rows"
                                                 : " and not that of the rows that are scored");
    LP_TRY(add_panels(ctx, r, false));
    LP_TRY(add_costs(ctx, r));
    lp_page_heading(r->page, "Error");
    lp_page_text(r->page, "What each score lacks of 100%%, which tells high scores apart.");
    LP_TRY(add_panels(ctx, r, true));
    lp_page_heading(r->page, "Every setting");
    LP_TRY(add_table(ctx, r, "accuracy", &r->tables.accuracy));
    if (sweep->method_count > 1) {
        lp_page_heading(r->page, "Paired differences");
        lp_page_text(r->page,
                     "In points, between trials of the same budget and seed. The p is "
                     "the paired t-test's, with Holm's correction for the number of pairs.");
    }
    LP_TRY(add_table(ctx, r, "differences", &r->tables.differences));
    lp_page_end(ctx, r->page,
                &(lp_origin){.argv = argv,
                             .seed = sweep->seed,
                             .data = several ? NULL : sweep->subjects[0].data});
    return LP_OK;
}

lp_status lp_sweep_report(lp_context *ctx, lp_outputs *outputs, const char *folder,
                          const lp_findings *findings, const json_t *result, char *const *argv) {
    LP_SCRATCH(scratch);
    report r = {.arena = &scratch,
                .outputs = outputs,
                .folder = folder,
                .findings = findings,
                .sweep = findings->sweep};
    FILE *stream;
    LP_TRY(open_file(ctx, &r, "trials", "csv", &stream));
    lp_trials_print(stream, r.sweep);
    LP_TRY(open_file(ctx, &r, "result", "json", &stream));
    LP_TRY(lp_json_print(ctx, stream, result));
    LP_TRY(lp_sweep_tabulate(ctx, &scratch, findings, &r.tables));
    LP_TRY(open_file(ctx, &r, "report", "html", &r.page));
    LP_TRY(write_page(ctx, &r, argv));
    return lp_sweep_spare(ctx, r.sweep, outputs);
}
