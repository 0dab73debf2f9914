#include "pipeline/select.h"

#include "neighbours/distance.h"

static lp_status choose(lp_context *ctx, lp_arena *arena, const lp_request *request,
                        lp_selection *selection) {
    const lp_matrix *features = &request->prepared->features;
    lp_clusters *clusters = &selection->clusters;
    LP_TRY(lp_request_clusters(ctx, arena, request, clusters));
    if (request->options->repeat_rows && !request->asked_count) {
        const lp_matrix *space;
        LP_TRY(
            lp_prepared_space(ctx, request->prepared, request->options, request->wanted, &space));
        const lp_rows centres = lp_all_rows(&clusters->centres), rows = lp_all_rows(space);
        selection->count = centres.count;
        return lp_nearest(ctx, &centres, &rows, selection->rows);
    }
    lp_selection_take_least(selection, clusters->squared, features->rows);
    return LP_OK;
}

const lp_selector lp_selector_kmeans = {
    {"kmeans", "the row nearest each KMeans centre"}, true, choose};
