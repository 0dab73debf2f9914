/* TypiClust (Hacohen, Dekel and Weinshall, 2022): from each KMeans cluster, the row that lies
 * closest to its nearest neighbours. */
#include "select/select.h"

static lp_status choose(lp_context *ctx, lp_arena *arena, const lp_request *request,
                        lp_selection *selection) {
    const lp_graph *graph;
    LP_TRY(lp_prepared_graph(ctx, request->prepared, &graph));
    LP_TRY(lp_request_clusters(ctx, arena, request, &selection->clusters));
    LP_SCRATCH(scratch);
    float *spacing;
    LP_NEW(ctx, &scratch, spacing, graph->rows);
    for (size_t row = 0; row < graph->rows; row++)
        spacing[row] = graph->spacing[graph->node_of[row]];
    lp_selection_take_least(selection, spacing, graph->rows);
    return LP_OK;
}

const lp_selector lp_selector_typical = {
    {"typical", "TypiClust: the densest row of each KMeans cluster"}, true, choose};
