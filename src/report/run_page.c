#include "report/run_page.h"

#include "answers/audit.h"
#include "report/map_plot.h"
#include "report/scores.h"

enum { MOST_ANSWERS = 200, MOST_DOUBTS = 20 };

static void write_headlines(FILE *stream, const lp_run *run) {
    lp_page_grid_begin(stream);
    lp_page_figure(stream, "rows in the pool", "%zu", run->data->values.rows);
    lp_page_figure(stream, run->answerer == LP_SIMULATED ? "simulated answers" : "answers", "%zu",
                   run->answers);
    lp_page_figure(stream, "labels propagated", "%zu", run->sources[LP_PROPAGATED]);
    const lp_tally pool = run->pool.accuracy.tally, test = run->test.accuracy.tally;
    if (pool.count)
        lp_page_figure(stream, "pool accuracy", "%.2f%%", 100 * lp_tally_accuracy(pool));
    if (test.count)
        lp_page_figure(stream, "test accuracy", "%.2f%%", 100 * lp_tally_accuracy(test));
    if (!pool.count)
        lp_page_figure(stream, "estimated accuracy", "%.0f%%", 100 * run->fit->estimated_accuracy);
    const lp_audit *audit = &run->fit->audit;

    if (audit->answered)
        lp_page_figure(stream, audit->missing ? "audited in an earlier pool" : "audited accuracy",
                       "%.1f%%", 100 * (double)audit->right / (double)audit->answered);
    lp_page_grid_end(stream);

    const lp_accuracy *judged = lp_run_accuracy(run);
    if (judged)
        lp_page_text(stream,
                     "On the %s, the balanced accuracy is %.2f%% and the macro F1 %.2f%%. The "
                     "largest class holds %.2f%% of the rows%s.",
                     test.count ? "test set" : "pool", 100 * judged->balanced,
                     100 * judged->macro_f1, 100 * judged->majority_share,
                     lp_no_better_than_majority(judged)
                         ? ", so this result is no better than always naming it"
                         : "");
    if (audit->answered)
        lp_page_text(stream, "Audit: %s.", lp_audit_describe(audit).text);
    else if (!judged)
        lp_page_text(stream, "The estimate rests on the answers alone. To measure the accuracy, "
                             "answer some random rows: labelprop select --audit 100.");
    if (run->sources[LP_UNREACHED])
        lp_page_text(stream, "No answer reaches %zu rows; their labels are the classifier's guess.",
                     run->sources[LP_UNREACHED]);
}

lp_status lp_page_answers(lp_context *ctx, FILE *stream, const lp_data *data,
                          const lp_answers *answers) {
    LP_SCRATCH(scratch);
    lp_painter painter;
    LP_TRY(lp_painter_new(ctx, &scratch, data, &painter));
    lp_page_heading(stream, "The representatives and their answers");
    lp_page_grid_begin(stream);
    size_t count = 0;
    for (size_t i = 0; i < answers->count; i++) {
        const lp_question *question = &answers->at[i];
        if (!lp_question_trains(question) || count++ >= MOST_ANSWERS)
            continue;
        const char *truth = lp_data_label(data, question->row), *remark;
        const bool wrong = truth && !lp_classes_agree(&data->classes, truth, question->label);
        LP_TRY(lp_format(ctx, &scratch, &remark, "row %zu%s%s", question->row, wrong ? "\nis " : "",
                         wrong ? truth : ""));
        LP_TRY(lp_page_row(ctx, stream, &painter, question->row, question->label, remark, wrong));
    }
    lp_page_grid_end(stream);
    if (count > MOST_ANSWERS)
        lp_page_text(stream, "These are the first %d of %zu.", MOST_ANSWERS, count);
    return LP_OK;
}

static lp_status write_steps(lp_context *ctx, FILE *stream, const lp_gains *gains) {
    lp_page_heading(stream, "What each stage gained");
    lp_page_text(stream,
                 "The same classifier, as the stages are added one by one. Here and below, "
                 "accuracy is that on the %s (%zu rows).",
                 gains->judged_name, gains->judged.accuracy.tally.count);
    if (gains->sample)
        lp_page_text(stream,
                     "For speed, a sample on this page is of about %zu pool rows; labelprop sweep "
                     "uses them all.",
                     gains->sample);
    const lp_series bars = {.mark = LP_MARK_BARS, .count = gains->steps, .x = gains->accuracies};
    return lp_page_plot(ctx, stream,
                        &(lp_plot){.x = {.title = "Accuracy", .percent = true, .high = 1},
                                   .y = {.names = gains->titles, .name_count = gains->steps},
                                   .series = &bars,
                                   .series_count = 1,
                                   .width = LP_FULL_WIDTH,
                                   .height = 60 + 32 * (double)gains->steps});
}

static lp_status write_percentiles(lp_context *ctx, FILE *stream, const lp_run *run,
                                   const lp_gains *gains) {
    lp_page_heading(stream, "Accuracy against the percentile kept");
    lp_page_text(stream, "A lower percentile trains on fewer and surer labels. This run kept %g%%.",
                 run->options.percentile);

    const lp_series lines[] = {{.mark = LP_MARK_LINE,
                                .name = gains->sample
                                            ? "After training on a sample of the kept labels"
                                            : "After training on the kept labels",
                                .count = gains->refit_count,
                                .x = gains->refit_percentiles,
                                .y = gains->refit_accuracies},
                               {.mark = LP_MARK_LINE,
                                .name = "Of the kept labels themselves",
                                .count = gains->percentile_count,
                                .x = gains->percentiles,
                                .y = gains->kept_right,
                                .colour = 1}};
    return lp_page_plot(ctx, stream,
                        &(lp_plot){.x = {.title = "Percentile kept", .high = 102},
                                   .y = {.title = "Accuracy", .percent = true},
                                   .series = lines,
                                   .series_count = gains->percentile_count ? 2 : 1,
                                   .width = LP_FULL_WIDTH,
                                   .height = 300});
}

static lp_status write_classes(lp_context *ctx, FILE *stream, const lp_run *run) {
    const lp_fit *fit = run->fit;
    const size_t rows = run->data->values.rows;
    LP_SCRATCH(scratch);
    struct {
        size_t answers, rows;
        double confidence;
    } * totals;
    LP_NEW(ctx, &scratch, totals, fit->classes.names.count);
    for (size_t row = 0; row < rows; row++) {
        totals[fit->result.classes[row]].answers += fit->sources[row] == LP_ANSWER;
        totals[fit->result.classes[row]].rows++;
        totals[fit->result.classes[row]].confidence += fit->result.confidence[row];
    }
    lp_table table = {.arena = &scratch, .columns = 5, .text_columns = 1};
    LP_TRY(lp_table_add_all(
        ctx, &table,
        (const char *[]){"Class", "Answers", "Rows labelled", "Share", "Mean confidence", NULL}));
    for (size_t c = 0; c < fit->classes.names.count; c++) {
        LP_TRY(lp_table_add(ctx, &table, "%s", fit->classes.names.at[c]));
        LP_TRY(lp_table_add(ctx, &table, "%zu", totals[c].answers));
        LP_TRY(lp_table_add(ctx, &table, "%zu", totals[c].rows));
        LP_TRY(lp_table_add_percent(ctx, &table, (double)totals[c].rows / (double)rows));
        LP_TRY(lp_table_add_percent(ctx, &table, totals[c].confidence / (double)totals[c].rows));
    }
    lp_page_heading(stream, "The labels given to the pool");
    lp_table_write(stream, &table, LP_TABLE_HTML);
    return LP_OK;
}

static lp_status write_doubts(lp_context *ctx, FILE *stream, const lp_run *run) {
    const lp_fit *fit = run->fit;
    const size_t rows = run->data->values.rows;
    LP_SCRATCH(scratch);
    float *doubt;
    LP_NEW(ctx, &scratch, doubt, rows);
    for (size_t row = 0; row < rows; row++)
        doubt[row] = 1 - fit->result.confidence[row];
    size_t top[MOST_DOUBTS];
    const size_t count = lp_rank_top(doubt, rows, MOST_DOUBTS, top);
    lp_painter painter;
    LP_TRY(lp_painter_new(ctx, &scratch, run->data, &painter));
    lp_page_heading(stream, "The least confident labels");
    lp_page_grid_begin(stream);
    for (size_t i = 0; i < count; i++) {
        const char *remark;
        LP_TRY(lp_format(ctx, &scratch, &remark, "row %zu\n%.0f%%", top[i],
                         100 * (double)fit->result.confidence[top[i]]));
        LP_TRY(
            lp_page_row(ctx, stream, &painter, top[i], lp_fit_label(fit, top[i]), remark, false));
    }
    lp_page_grid_end(stream);
    return LP_OK;
}

static lp_status write_map(lp_context *ctx, FILE *stream, const lp_study *study) {
    const lp_fit *fit = study->run->fit;
    const lp_pool_map *map = &study->map;
    const bool known = study->run->pool.accuracy.tally.count;
    lp_page_heading(stream, "A map of the pool");
    lp_map_explain(stream, map);
    lp_page_grid_begin(stream);
    LP_TRY(lp_map_plot_write(ctx, stream, map,
                             &(lp_map_plot){.title = "Labels given",
                                            .colours = fit->result.classes,
                                            .names = &fit->classes.names,
                                            .names_on_map = true,
                                            .marks = map->marks,
                                            .mark_name = "answer",
                                            .width = known ? LP_HALF_WIDTH : LP_FULL_WIDTH}));
    if (known)
        LP_TRY(lp_map_plot_truth(ctx, stream, map, LP_HALF_WIDTH));
    lp_page_grid_end(stream);
    return LP_OK;
}

lp_status lp_run_page(lp_context *ctx, FILE *stream, const lp_study *study, char *const *argv) {
    const lp_run *run = study->run;
    const lp_gains *gains = &study->gains;
    const lp_options *options = &run->options;
    LP_SCRATCH(scratch);
    const char *title, *stages;
    LP_TRY(lp_format(ctx, &scratch, &title, "%s, from %zu answers", lp_page_name(run->data).text,
                     run->answers));
    LP_TRY(
        lp_format(ctx, &scratch, &stages,
                  "Recipe %s: features %s, select %s, propagate %s, percentile %g, classifier %s",
                  options->recipe, options->features, options->select, options->propagate,
                  options->percentile, options->classifier));
    lp_page_begin(stream, title, stages);
    write_headlines(stream, run);
    LP_TRY(lp_page_answers(ctx, stream, run->data, run->fit->answers));
    if (gains->judged.data) {
        LP_TRY(write_steps(ctx, stream, gains));
        LP_TRY(lp_page_scores(ctx, stream, &gains->judged));
    }
    if (gains->refit_count)
        LP_TRY(write_percentiles(ctx, stream, run, gains));
    LP_TRY(write_map(ctx, stream, study));
    LP_TRY(write_classes(ctx, stream, run));
    LP_TRY(write_doubts(ctx, stream, run));
    lp_page_end(ctx, stream, &(lp_origin){argv, ctx->seed, run->data});
    return LP_OK;
}
