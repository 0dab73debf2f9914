#include "report/scatter.h"
#include "report/scores.h"
#include "report/toolbox_pages.h"

static void show_accuracy(FILE *stream, const char *title, lp_tally tally) {
    if (tally.count)
        lp_page_figure(stream, title, "%.2f%% of %zu", 100 * lp_tally_accuracy(tally), tally.count);
}

/* Predicts just the rows that are drawn. */
static lp_status plot_predictions(lp_context *ctx, FILE *stream, const lp_classified *result) {
    const lp_data *data = result->prepared->data;
    const lp_model *model = result->model;
    LP_SCRATCH(scratch);
    lp_scatter scatter;
    lp_matrix x;
    lp_prediction drawn;
    int32_t *classes;
    LP_TRY(lp_scatter_new(ctx, &scratch, result->prepared, LP_HALF_WIDTH, &scatter));
    const lp_rows rows = {result->prepared->features, scatter.rows.index, scatter.rows.count};
    LP_TRY(lp_rows_copy(ctx, &scratch, &rows, &x));
    LP_TRY(lp_prediction_new(ctx, &scratch, x.rows, &drawn));
    LP_TRY(lp_classifier_predict(ctx, &model->store, &x, model->classes.count, drawn));
    LP_NEW(ctx, &scratch, classes, data->values.rows);
    for (size_t i = 0; i < x.rows; i++)
        classes[lp_rows_at(&rows, i)] = drawn.classes[i];
    lp_scatter_explain(stream, &scatter);
    lp_page_grid_begin(stream);
    LP_TRY(lp_scatter_plot(ctx, stream, &scatter, "Predicted classes", classes, &model->classes,
                           NULL));
    LP_TRY(lp_scatter_truth(ctx, stream, &scatter));
    lp_page_grid_end(stream);
    return LP_OK;
}

lp_status lp_classify_page(lp_context *ctx, FILE *stream, const lp_classified *result,
                           const lp_origin *origin) {
    const lp_data *data = result->prepared->data;
    LP_SCRATCH(scratch);
    lp_classes classes = {0};
    LP_TRY(lp_classes_add_sorted(ctx, &scratch, &classes, &data->classes));
    lp_page_begin(stream, "A classifier on every label", data->source);
    lp_page_grid_begin(stream);
    lp_page_figure(stream, "Method", "%s", result->method);
    show_accuracy(stream, "Training accuracy", result->pool_tally);
    show_accuracy(stream, "Test accuracy", result->test_tally);
    lp_page_grid_end(stream);
    LP_TRY(plot_predictions(ctx, stream, result));
    if (result->test_tally.count)
        LP_TRY(lp_page_scores(ctx, stream, data->test, &classes, result->test));
    else if (result->pool.classes)
        LP_TRY(lp_page_scores(ctx, stream, data, &classes, result->pool));
    lp_page_end(ctx, stream, origin);
    return LP_OK;
}
