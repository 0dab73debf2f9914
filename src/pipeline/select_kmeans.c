#include "pipeline/select.h"

#include "neighbours/distance.h"

/* A cluster that ended up empty gets -1. */
static void nearest_members(const lp_clusters *clusters, size_t rows, size_t first_free,
                            int32_t *nearest) {
    for (size_t c = first_free; c < clusters->centres.rows; c++)
        nearest[c] = -1;
    for (size_t row = 0; row < rows; row++) {
        int32_t *best = &nearest[clusters->of_row[row]];
        if ((size_t)clusters->of_row[row] >= first_free &&
            (*best < 0 || clusters->squared[row] < clusters->squared[*best]))
            *best = (int32_t)row;
    }
}

static lp_status choose(lp_context *ctx, lp_arena *arena, const lp_request *request,
                        lp_selection *selection) {
    const lp_matrix *features = &request->prepared->features;
    lp_clusters *clusters = &selection->clusters;
    LP_TRY(lp_request_clusters(ctx, arena, request, clusters));
    selection->count = clusters->centres.rows;
    if (request->options->repeat_rows && !request->asked_count) {
        const lp_matrix *space;
        LP_TRY(
            lp_prepared_space(ctx, request->prepared, request->options, request->wanted, &space));
        const lp_rows centres = lp_all_rows(&clusters->centres), rows = lp_all_rows(space);
        return lp_nearest(ctx, &centres, &rows, selection->rows);
    }
    nearest_members(clusters, features->rows, request->asked_count, selection->rows);
    return LP_OK;
}

const lp_selector lp_selector_kmeans = {
    {"kmeans", "the row nearest each KMeans centre"}, true, choose};
