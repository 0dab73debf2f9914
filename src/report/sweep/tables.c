#include "report/sweep/tables.h"

enum { HOUR = 3600 };

lp_score_text lp_score_title(const lp_sweep *sweep, const lp_sweep_subject *subject,
                             const char *what) {
    size_t tested = 0;
    for (size_t d = 0; d < sweep->subject_count; d++)
        tested += (subject ? subject : &sweep->subjects[d])->test_rows > 0;
    const char *rows = tested == sweep->subject_count ? "Test" : tested ? "Test or pool" : "Pool";
    lp_score_text title;
    snprintf(title.text, sizeof title.text, "%s %s", rows, what);
    return title;
}

const char *lp_step_title(const lp_sweep *sweep) {
    return sweep->design.per_class ? "Per class" : "Budget";
}

static lp_status add_interval(lp_context *ctx, lp_table *table, lp_estimate estimate, bool signs) {
    if (isnan(estimate.low))
        return lp_table_add(ctx, table, "-");
    return lp_table_add(ctx, table, signs ? "%+.2f to %+.2f" : "%.2f to %.2f", 100 * estimate.low,
                        100 * estimate.high);
}

/* A value, or the one bound that is known of it. */
static lp_status add_bounded(lp_context *ctx, lp_table *table, lp_interval value, int decimals,
                             const char *unit) {
    if (value.low == 0 && isinf(value.high))
        return lp_table_add(ctx, table, "-");
    return lp_table_add(ctx, table, "%s%.*f%s",
                        isinf(value.high)        ? "at least "
                        : value.low < value.high ? "at most "
                                                 : "",
                        decimals, isinf(value.high) ? value.low : value.high, unit);
}

static lp_interval times(lp_interval value, double factor) {
    return (lp_interval){value.low * factor, value.high * factor};
}

static lp_status add_p(lp_context *ctx, lp_table *table, double p) {
    if (isnan(p) || p < 0.001)
        return lp_table_add(ctx, table, "%s", isnan(p) ? "-" : "under 0.001");
    return lp_table_add(ctx, table, "%.3f", p);
}

static lp_status begin_row(lp_context *ctx, const lp_sweep *sweep, const char *data,
                           const char *method, lp_table *table) {
    if (sweep->subject_count > 1)
        LP_TRY(lp_table_add(ctx, table, "%s", data));
    return lp_table_add(ctx, table, "%s", method);
}

static lp_status begin_table(lp_context *ctx, const lp_sweep *sweep, const char *const *titles,
                             lp_table *table) {
    LP_TRY(begin_row(ctx, sweep, "Data", "Method", table));
    table->text_columns += table->cells.count;
    LP_TRY(lp_table_add_all(ctx, table, titles));
    table->columns = table->cells.count;
    return LP_OK;
}

static lp_status add_scores(lp_context *ctx, const lp_sweep *sweep, const lp_costs *costs,
                            lp_table *table) {
    for (size_t m = 0; m < sweep->method_count; m++)
        for (size_t step = 0; step < costs->curves[m].count; step++) {
            const lp_point *point = &costs->curves[m].points[step];
            LP_TRY(begin_row(ctx, sweep, costs->subject->name, sweep->methods[m].name, table));
            LP_TRY(lp_table_add(ctx, table, "%.0f", point->answers));
            LP_TRY(lp_table_add_percent(ctx, table, point->score.mean));
            LP_TRY(add_interval(ctx, table, point->score, false));
            LP_TRY(add_bounded(ctx, table, point->worth, 1, ""));
        }
    LP_TRY(begin_row(ctx, sweep, costs->subject->name, "always the largest class", table));
    LP_TRY(lp_table_add(ctx, table, "0"));
    LP_TRY(lp_table_add_percent(ctx, table, costs->largest));
    return lp_table_add_all(ctx, table, (const char *[]){"-", "-", NULL});
}

static lp_status add_price(lp_context *ctx, const lp_design *design, const lp_curve *curve,
                           lp_table *table) {
    if (!curve->budget) {
        LP_TRY(lp_table_add(ctx, table, "not reached by %.0f", curve->needed.low));
        return lp_table_add_all(ctx, table, (const char *[]){"-", "-", "-", NULL});
    }
    const lp_interval hours = times(curve->needed, design->seconds_per_label / HOUR);
    LP_TRY(add_bounded(ctx, table, curve->needed, 0, ""));
    LP_TRY(add_bounded(ctx, table, curve->worth, 1, ""));
    LP_TRY(hours.high < 2 ? add_bounded(ctx, table, times(hours, 60), 1, " min")
                          : add_bounded(ctx, table, hours, 1, " h"));
    return add_bounded(ctx, table, times(hours, design->hourly_rate), 2, "");
}

static lp_status add_costs(lp_context *ctx, const lp_sweep *sweep, const lp_costs *costs,
                           lp_table *table) {
    for (size_t m = 0; m < sweep->method_count; m++) {
        LP_TRY(begin_row(ctx, sweep, costs->subject->name, sweep->methods[m].name, table));
        if (sweep->subject_count > 1)
            LP_TRY(lp_table_add(ctx, table, "%g%%", 100 * costs->target));
        LP_TRY(add_price(ctx, &sweep->design, &costs->curves[m], table));
        LP_TRY(lp_table_add_percent(ctx, table, costs->curves[m].ceiling));
    }
    return LP_OK;
}

static lp_status add_differences(lp_context *ctx, const lp_sweep *sweep, const lp_costs *costs,
                                 lp_table *table) {
    for (size_t i = 0; i < costs->difference_count; i++) {
        const lp_difference *pair = &costs->differences[i];
        if (!pair->estimate.count)
            continue;
        LP_TRY(begin_row(ctx, sweep, costs->subject->name, pair->setup->method->name, table));
        LP_TRY(lp_table_add(ctx, table, "%s", pair->other->method->name));
        LP_TRY(lp_table_add(ctx, table, "%zu", sweep->design.steps[pair->setup->step]));
        LP_TRY(lp_table_add(ctx, table, "%+.2f", 100 * pair->estimate.mean));
        LP_TRY(add_interval(ctx, table, pair->estimate, true));
        LP_TRY(add_p(ctx, table, pair->p_holm));
    }
    return LP_OK;
}

static lp_status tabulate_ranks(lp_context *ctx, const lp_findings *findings, lp_table *table) {
    const lp_sweep *sweep = findings->sweep;
    LP_TRY(
        lp_table_add_all(ctx, table,
                         (const char *[]){"Method", lp_step_title(sweep), "Mean rank", "First wins",
                                          "Ties", "First loses", "p (Holm)", NULL}));
    table->columns = table->cells.count;
    for (size_t step = 0; step < sweep->design.step_count; step++)
        for (size_t m = 0; m < sweep->method_count; m++) {
            const lp_ranking *ranking = lp_ranking_at(findings, m, step);
            const size_t counts[] = {ranking->wins, ranking->ties, ranking->losses};
            if (isnan(ranking->rank))
                continue;
            LP_TRY(lp_table_add(ctx, table, "%s", sweep->methods[m].name));
            LP_TRY(lp_table_add(ctx, table, "%zu", sweep->design.steps[step]));
            LP_TRY(lp_table_add(ctx, table, "%.2f", ranking->rank));
            for (size_t i = 0; i < LP_COUNT(counts); i++)
                LP_TRY(m ? lp_table_add(ctx, table, "%zu", counts[i])
                         : lp_table_add(ctx, table, "-"));
            LP_TRY(add_p(ctx, table, ranking->p_holm));
        }
    return LP_OK;
}

static lp_status write_headers(lp_context *ctx, const lp_findings *findings,
                               lp_sweep_tables *tables) {
    const lp_sweep *sweep = findings->sweep;
    const lp_score_text score = lp_score_title(sweep, NULL, sweep->design.measure->title);
    char answers[40];
    snprintf(answers, sizeof answers, "Answers for %g%%", 100 * findings->costs[0].target);
    const char *const cost[] = {"Target",
                                sweep->subject_count > 1 ? "Answers" : answers,
                                "Worth in random labels",
                                "Time",
                                "Money",
                                "Every label",
                                NULL};
    LP_TRY(begin_table(ctx, sweep, cost + (sweep->subject_count == 1), &tables->cost));
    LP_TRY(begin_table(
        ctx, sweep,
        (const char *[]){"Answers", score.text, "95% interval", "Worth in random labels", NULL},
        &tables->accuracy));
    return begin_table(ctx, sweep,
                       (const char *[]){"Against", lp_step_title(sweep), "Points gained",
                                        "95% interval", "p (Holm)", NULL},
                       &tables->differences);
}

lp_status lp_sweep_tabulate(lp_context *ctx, lp_arena *arena, const lp_findings *findings,
                            lp_sweep_tables *tables) {
    const lp_sweep *sweep = findings->sweep;
    *tables = (lp_sweep_tables){.accuracy = {.arena = arena},
                                .cost = {.arena = arena},
                                .differences = {.arena = arena, .text_columns = 1},
                                .ranks = {.arena = arena, .text_columns = 1}};
    LP_TRY(write_headers(ctx, findings, tables));
    for (size_t d = 0; d < sweep->subject_count; d++) {
        LP_TRY(add_scores(ctx, sweep, &findings->costs[d], &tables->accuracy));
        LP_TRY(add_costs(ctx, sweep, &findings->costs[d], &tables->cost));
        LP_TRY(add_differences(ctx, sweep, &findings->costs[d], &tables->differences));
    }
    return sweep->subject_count > 1 ? tabulate_ranks(ctx, findings, &tables->ranks) : LP_OK;
}
