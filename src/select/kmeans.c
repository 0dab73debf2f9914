#include "select/select.h"

#include "neighbours/distance.h"

static const size_t look_around = 2;
static const float own_share = 0.45F;

/* A row whose neighbours are near their centres too is less often an odd one out. */
static lp_status neighbourly_costs(lp_context *ctx, lp_arena *arena, lp_prepared *prepared,
                                   float **costs) {
    const float *squared = *costs;
    const lp_graph *graph;
    lp_matrix around;
    LP_TRY(lp_prepared_graph(ctx, prepared, &graph));
    LP_TRY(lp_graph_values_new(ctx, arena, graph, 1, &around));
    for (size_t node = 0; node < graph->nodes; node++)
        *lp_float_row(&around, node) = squared[graph->row_of[node]];
    LP_TRY(lp_graph_walk(ctx, graph, look_around, &around));
    LP_NEW(ctx, arena, *costs, graph->rows);
    for (size_t row = 0; row < graph->rows; row++)
        (*costs)[row] =
            *lp_float_row(&around, (size_t)graph->node_of[row]) + own_share * squared[row];
    return LP_OK;
}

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
    LP_SCRATCH(scratch);
    float *costs = clusters->squared;
    if (request->options->smoothing > 0)
        LP_TRY(neighbourly_costs(ctx, &scratch, request->prepared, &costs));
    lp_selection_take_least(selection, costs, features->rows);
    return LP_OK;
}

const lp_selector lp_selector_kmeans = {
    {"kmeans", "the row nearest each KMeans centre"}, true, choose};
