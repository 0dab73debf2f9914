#include "cli/cli.h"

#include "base/files/names.h"
#include "io/label_file.h"
#include "report/cluster_result.h"

static lp_status read_labels(cli *app, size_t operand, const lp_read_options *options,
                             lp_data **data) {
    LP_TRY(lp_labels_read(&app->ctx, app->operands[operand], options, data));
    if (!(*data)->labels)
        return LP_FAIL(&app->ctx, LP_BAD_INPUT, "%s: has no labels", app->operands[operand]);
    return LP_OK;
}

/* Each true row's predicted class, beside its own; rows that only one side has are left out. */
static lp_status pair_labels(cli *app, const lp_data *truth, const lp_data *found,
                             int32_t **true_of, int32_t **found_of, size_t *count) {
    lp_context *ctx = &app->ctx;
    const size_t rows = truth->values.rows;
    lp_join join = {0};
    const lp_status status = lp_join_rows(ctx, &app->arena, truth, found, "labels", &join);
    if (!join.keyed && rows != found->values.rows)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s has %zu labels, but %s has %zu", app->operands[0],
                       rows, app->operands[1], found->values.rows);
    LP_TRY(status);
    LP_NEW(ctx, &app->arena, *true_of, rows);
    LP_NEW(ctx, &app->arena, *found_of, rows);
    *count = 0;
    for (size_t row = 0; row < rows; row++)
        if (join.lines[row] != LP_UNMATCHED) {
            (*true_of)[*count] = truth->labels[row];
            (*found_of)[(*count)++] = found->labels[join.lines[row]];
        }
    if (*count < rows)
        lp_note(ctx, "%zu rows of %s are not in %s, and are left out", rows - *count,
                app->operands[0], app->operands[1]);
    return LP_OK;
}

static const lp_setting settings[] = {
    {"label-column", "NAME", "TRUTH's label column, by name or by number from 0", LP_SETTING_TEXT},
    {"predicted-column", "NAME", "the same for PREDICTED", LP_SETTING_TEXT},
    {0}};

static lp_status score(cli *app) {
    lp_context *ctx = &app->ctx;
    LP_AUTO(lp_data_release) lp_data *source = NULL;
    LP_AUTO(lp_data_release) lp_data *found = NULL;
    LP_TRY(read_labels(app, 0, &(lp_read_options){.label_column = cli_text(app, "label-column")},
                       &source));
    LP_TRY(read_labels(
        app, 1, &(lp_read_options){.label_column = cli_text(app, "predicted-column")}, &found));
    const size_t rows = found->values.rows;
    /* `predict` answers for a test set where there is one. */
    const bool tested = source->values.rows != rows && source->test && source->test->labels &&
                        source->test->values.rows == rows;
    const lp_data *truth = tested ? source->test : source;
    if (tested)
        lp_note(ctx, "%s: its test set is taken as the truth", app->operands[0]);
    if (lp_classes_find(&truth->classes, "-1") == LP_NO_CLASS) {
        const int32_t noise = lp_classes_find(&found->classes, "-1");
        for (size_t row = 0; row < rows; row++)
            found->labels[row] = found->labels[row] == noise ? LP_NOISE : found->labels[row];
    }

    int32_t *true_of, *found_of;
    size_t pairs;
    LP_TRY(pair_labels(app, truth, found, &true_of, &found_of, &pairs));
    lp_agreement agreement;
    LP_TRY(lp_score_agreement(ctx, true_of, found_of, pairs, &agreement));
    if (agreement.rows < pairs)
        lp_note(ctx, "%zu rows have no true label, and are left out", pairs - agreement.rows);
    cli_row(app, "Matched rows", "%zu of %zu", agreement.matched, agreement.rows);
    for (const lp_figure *figure = lp_agreement_figures; figure->key; figure++)
        if (!isnan(lp_figure_of(figure, &agreement)))
            cli_row(app, figure->title, "%.6g", lp_figure_of(figure, &agreement));
    json_auto_t *result = json_pack("{s:o}", "rows", lp_json_count(agreement.rows));
    lp_figures_json(&result, lp_agreement_figures, &agreement, true);
    return cli_json(app, result);
}

const cli_command cli_score = {{"score", "measure how well two labelings of the same rows agree"},
                               "TRUTH PREDICTED",
                               2,
                               2,
                               score,
                               {settings}};
