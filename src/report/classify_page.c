#include "report/map_plot.h"
#include "report/scores.h"
#include "report/toolbox_pages.h"

static void show_accuracy(FILE *stream, const char *title, lp_tally tally) {
    if (tally.count)
        lp_page_figure(stream, title, "%.2f%% of %zu", 100 * lp_tally_accuracy(tally), tally.count);
}

static lp_status plot_predictions(lp_context *ctx, FILE *stream, const lp_classified *result) {
    const lp_pool_map *map = &result->map;
    lp_map_explain(stream, map);
    lp_page_grid_begin(stream);
    LP_TRY(lp_map_plot_write(ctx, stream, map,
                             &(lp_map_plot){.title = "Predicted labels",
                                            .colours = result->drawn,
                                            .names = &result->model->classes,
                                            .names_on_map = true,
                                            .width = LP_HALF_WIDTH}));
    LP_TRY(lp_map_plot_truth(ctx, stream, map, LP_HALF_WIDTH));
    lp_page_grid_end(stream);
    return LP_OK;
}

lp_status lp_classify_page(lp_context *ctx, FILE *stream, const lp_classified *result,
                           const lp_origin *origin) {
    lp_page_begin(stream, lp_page_name(origin->data).text, "A classifier on every label");
    lp_page_grid_begin(stream);
    lp_page_figure(stream, "Method", "%s", result->method);
    show_accuracy(stream, "Training accuracy", result->pool.accuracy.tally);
    show_accuracy(stream, "Test accuracy", result->test.accuracy.tally);
    lp_page_grid_end(stream);
    LP_TRY(plot_predictions(ctx, stream, result));
    if (result->test.accuracy.tally.count)
        LP_TRY(lp_page_scores(ctx, stream, &result->test));
    else if (!result->sampled)
        LP_TRY(lp_page_scores(ctx, stream, &result->pool));
    lp_page_end(ctx, stream, origin);
    return LP_OK;
}
