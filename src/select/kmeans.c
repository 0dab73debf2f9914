#include "select/select.h"

#include "model/members.h"

static const size_t look_around = 2;
static const float own_share = 0.45F;

/* A row whose neighbours are near their centres too is less often an odd one out. */
static lp_status neighbourly_costs(lp_context *ctx, lp_arena *arena, lp_workspace *work,
                                   float **costs) {
    const float *squared = *costs;
    const lp_graph *graph;
    lp_matrix around;
    LP_TRY(lp_workspace_graph(ctx, work, &graph));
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

static lp_status choose(lp_context *ctx, const lp_query *query, lp_selection *selection) {
    const lp_clusters *clusters;
    LP_TRY(lp_workspace_clusters(ctx, query->work, query->options, query->asked, query->asked_count,
                                 query->wanted, &clusters));
    if (query->options->repeat_rows && !query->asked_count) {
        selection->count = clusters->centres.rows;
        return lp_nearest_to_centres(ctx, query->work, query->options, clusters, selection->rows);
    }
    LP_SCRATCH(scratch);
    float *costs = clusters->squared;
    if (query->options->smoothing > 0)
        LP_TRY(neighbourly_costs(ctx, &scratch, query->work, &costs));
    const lp_rows rows = lp_all_rows(&query->work->prepared->features);
    lp_selection_take_least(selection, clusters, query->asked_count, &rows, costs);
    return LP_OK;
}

const lp_selector lp_selector_kmeans = {
    .choice = {"kmeans", "the row nearest each KMeans centre, and later the unsure ones"},
    .later = &lp_selector_uncertain,
    .choose = choose};
