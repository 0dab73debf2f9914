/* TypiClust (Hacohen, Dekel and Weinshall, 2022): from each KMeans cluster, the row that lies
 * closest to its nearest neighbours. */
#include "select/select.h"

static lp_status choose(lp_context *ctx, const lp_query *query, lp_selection *selection) {
    const lp_graph *graph;
    const lp_clusters *clusters;
    LP_TRY(lp_workspace_graph(ctx, query->work, &graph));
    LP_TRY(lp_workspace_clusters(
        ctx, query->work, query->options,
        &(lp_clustering_plan){query->asked, query->asked_count, query->wanted}, &clusters));
    LP_SCRATCH(scratch);
    float *spacing;
    LP_NEW(ctx, &scratch, spacing, graph->rows);
    for (size_t row = 0; row < graph->rows; row++)
        spacing[row] = graph->spacing[graph->node_of[row]];
    lp_selection_take_least(selection, clusters, query->asked_count,
                            &(lp_rows){.count = graph->rows}, spacing);
    return LP_OK;
}

const lp_selector lp_selector_typical = {
    .choice = {"typical", "TypiClust: the densest row of each KMeans cluster"},
    .needs_graph = true,
    .choose = choose};
