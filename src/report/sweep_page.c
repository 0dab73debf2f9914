#include "report/sweep_page.h"

#include "render/page.h"

typedef struct report {
    lp_arena *arena;
    lp_outputs *outputs;
    const char *folder;
    const lp_costs *costs;
    FILE *page;
} report;

static lp_status open_file(lp_context *ctx, const report *r, const char *stem,
                           const char *extension, FILE **stream) {
    const char *name;
    LP_TRY(lp_format(ctx, r->arena, &name, "%s.%s", stem, extension));
    return lp_outputs_open_in(ctx, r->outputs, r->folder, name, stream);
}

static lp_status add_plot(lp_context *ctx, const report *r, const char *stem, const lp_plot *plot) {
    FILE *stream;
    LP_TRY(open_file(ctx, r, stem, "svg", &stream));
    LP_TRY(lp_plot_write(ctx, stream, plot));
    return lp_plot_write(ctx, r->page, plot);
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

/* Replaces accuracies with the errors that they leave. */
static lp_status complement(lp_context *ctx, lp_arena *arena, const double **values, size_t count) {
    double *errors;
    if (!*values)
        return LP_OK;
    LP_NEW(ctx, arena, errors, count);
    for (size_t i = 0; i < count; i++)
        errors[i] = 1 - (*values)[i];
    *values = errors;
    return LP_OK;
}

/* A line for each method, then the target and the ceiling. */
static lp_status list_lines(lp_context *ctx, const report *r, lp_series **lines, size_t *count) {
    const lp_costs *costs = r->costs;
    const lp_sweep *sweep = costs->sweep;
    const char *name;
    LP_NEW(ctx, r->arena, *lines, sweep->method_count + 2);
    for (*count = 0; *count < sweep->method_count; ++*count) {
        const lp_curve *c = &costs->curves[*count];
        (*lines)[*count] = (lp_series){.mark = LP_MARK_LINE,
                                       .name = sweep->methods[*count].name,
                                       .count = c->count,
                                       .x = c->answers,
                                       .y = c->mean,
                                       .low = c->low,
                                       .high = c->high,
                                       .colour = *count};
    }
    LP_TRY(lp_format(ctx, r->arena, &name, "target: %g%%", 100 * costs->prices.target));
    (*lines)[(*count)++] = (lp_series){
        .mark = LP_MARK_LEVEL, .name = name, .count = 1, .y = &costs->prices.target, .colour = 1};
    LP_TRY(lp_format(ctx, r->arena, &name, "every label: %.2f%%", 100 * costs->ceiling));
    if (sweep->has_test)
        (*lines)[(*count)++] =
            (lp_series){.mark = LP_MARK_LEVEL, .name = name, .count = 1, .y = &costs->ceiling};
    return LP_OK;
}

static lp_status add_curves(lp_context *ctx, const report *r, bool errors) {
    static const char *const titles[2][2] = {{"Pool accuracy", "Pool error (log scale)"},
                                             {"Test accuracy", "Test error (log scale)"}};
    lp_series *lines;
    size_t count;
    LP_TRY(list_lines(ctx, r, &lines, &count));
    for (lp_series *line = lines; errors && line < lines + count; line++) {
        LP_TRY(complement(ctx, r->arena, &line->y, line->count));
        LP_TRY(complement(ctx, r->arena, &line->low, line->count));
        LP_TRY(complement(ctx, r->arena, &line->high, line->count));
        if (line->mark == LP_MARK_LEVEL && line->y[0] <= 0)
            line->name = NULL; /* A log axis has no place for it. */
    }
    return add_plot(ctx, r, errors ? "error" : "cost",
                    &(lp_plot){.x = {.title = "Answers (log scale)", .log = true},
                               .y = {.title = titles[r->costs->sweep->has_test][errors],
                                     .log = errors,
                                     .percent = true},
                               .series = lines,
                               .series_count = count,
                               .width = LP_FULL_WIDTH,
                               .height = 440});
}

/* One budget makes no curves, and the methods are easier to compare as bars. */
static lp_status add_bars(lp_context *ctx, const report *r, bool errors) {
    static const char *const titles[2][2] = {{"Pool accuracy", "Pool error"},
                                             {"Test accuracy", "Test error"}};
    const lp_sweep *sweep = r->costs->sweep;
    const size_t count = sweep->method_count;
    const char **names;
    double *values;
    LP_NEW(ctx, r->arena, names, count);
    LP_NEW_GRID(ctx, r->arena, values, 3, count);
    for (size_t m = 0; m < count; m++) {
        names[m] = sweep->methods[m].name;
        values[m] = r->costs->curves[m].mean[0];
        values[count + m] = r->costs->curves[m].low[0];
        values[2 * count + m] = r->costs->curves[m].high[0];
    }
    for (size_t i = 0; errors && i < 3 * count; i++)
        values[i] = 1 - values[i];
    const lp_series bars = {.mark = LP_MARK_BARS,
                            .count = count,
                            .x = values,
                            .low = values + count,
                            .high = values + 2 * count};
    return add_plot(ctx, r, errors ? "error" : "cost",
                    &(lp_plot){.x = {.title = titles[sweep->has_test][errors],
                                     .percent = true,
                                     .high = errors ? 0 : 1},
                               .y = {.names = names, .name_count = count},
                               .series = &bars,
                               .series_count = 1,
                               .width = LP_FULL_WIDTH,
                               .height = 60 + 28 * (double)count});
}

static lp_status add_costs(lp_context *ctx, const report *r, const lp_table *table) {
    const lp_prices *prices = &r->costs->prices;
    lp_page_heading(r->page, "What the target costs");
    lp_page_text(r->page,
                 "The answers at which each method's mean first reaches %g%%, read between budgets "
                 "on the log axis and never beyond them, at %g seconds a label and %g an hour. "
                 "An answer's worth is the number of labels on random rows, without propagation, "
                 "that it replaces.",
                 100 * prices->target, prices->seconds_per_label, prices->hourly_rate);
    return add_table(ctx, r, "cost", table);
}

static lp_status begin_page(lp_context *ctx, const report *r) {
    const lp_sweep *sweep = r->costs->sweep;
    const char *title, *subtitle;
    LP_TRY(lp_format(ctx, r->arena, &title, "The cost of labelling %s",
                     lp_page_name(sweep->data).text));
    LP_TRY(lp_format(
        ctx, r->arena, &subtitle,
        "%zu pool rows, %zu test rows, %zu classes. Each setting ran with %zu seed%s, "
        "and the data's labels stood in for the person.",
        sweep->data->values.rows, sweep->has_test ? lp_data_labelled_rows(sweep->data->test) : 0,
        sweep->data->classes.names.count, sweep->repeats, sweep->repeats > 1 ? "s" : ""));
    lp_page_begin(r->page, title, subtitle);
    return LP_OK;
}

lp_status lp_sweep_report(lp_context *ctx, lp_outputs *outputs, const char *folder,
                          const lp_costs *costs, const lp_sweep_tables *tables, char *const *argv) {
    const lp_sweep *sweep = costs->sweep;
    LP_SCRATCH(scratch);
    report r = {.arena = &scratch, .outputs = outputs, .folder = folder, .costs = costs};
    LP_TRY(open_file(ctx, &r, "report", "html", &r.page));
    LP_TRY(begin_page(ctx, &r));
    const bool curves = costs->curves[0].count > 1;
    lp_page_heading(r.page, curves ? "Accuracy against answers" : "Accuracy");
    lp_page_text(r.page, "Means with their 95%% intervals, which cover the luck of the seed and "
                         "not that of the rows that are scored.");
    LP_TRY(curves ? add_curves(ctx, &r, false) : add_bars(ctx, &r, false));
    LP_TRY(add_costs(ctx, &r, &tables->cost));
    lp_page_heading(r.page, curves ? "Error against answers" : "Error");
    lp_page_text(r.page, "The same results, on an axis that tells high accuracies apart.");
    LP_TRY(curves ? add_curves(ctx, &r, true) : add_bars(ctx, &r, true));
    lp_page_heading(r.page, "Every setting");
    LP_TRY(add_table(ctx, &r, "accuracy", &tables->accuracy));
    if (costs->difference_count) {
        lp_page_heading(r.page, "Paired differences");
        lp_page_text(r.page, "In points of accuracy, between trials of the same budget and seed. "
                             "An interval that holds 0 does not tell the two methods apart.");
    }
    LP_TRY(add_table(ctx, &r, "differences", &tables->differences));
    lp_page_end(ctx, r.page, &(lp_origin){argv, sweep->trials[0].seed, sweep->data});
    return LP_OK;
}
