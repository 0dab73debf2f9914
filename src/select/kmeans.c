#include "select/select.h"

#include "kernels/rows.h"
#include "model/members.h"

#include <math.h>

/* KMeans on more columns than this is slow, and finds no outskirts. */
enum { MOST_COLUMNS = 512 };

static const size_t look_around = 2;
static const float own_share = 0.45F;
/* A table has outskirts if its rows' squared lengths deviate so many times as much as those of a
 * normal cloud. */
static const double outskirts_deviation = 1.6;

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

static lp_status cover_space(lp_context *ctx, const lp_query *query, size_t later,
                             lp_selection *selection) {
    const lp_clustering_plan plan = {.anchors = query->asked,
                                     .anchor_count = query->asked_count,
                                     .more = query->wanted - later,
                                     .later = later};
    const lp_clusters *clusters;
    LP_TRY(lp_workspace_clusters(ctx, query->work, query->options, &plan, &clusters));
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

static bool has_outskirts(const lp_matrix *x) {
    if (x->columns > MOST_COLUMNS)
        return false;
    double mean = 0, mean_square = 0;
    for (size_t row = 0; row < x->rows; row++) {
        const double squared = lp_squared_norm(lp_float_row(x, row), x->columns);

        mean += squared / (double)x->rows;
        mean_square += squared * squared / (double)x->rows;
    }
    const double normal_variance = 2 * mean * mean / (double)x->columns;
    return mean_square - mean * mean > pow(outskirts_deviation, 2) * normal_variance;
}

/* Smoothing draws the outskirts in, and that is where a table's rare classes lie. */
static lp_status cover_columns(lp_context *ctx, const lp_query *query, const lp_view *view,
                               lp_selection *selection) {
    LP_SCRATCH(scratch);
    int32_t *anchors;
    const size_t count = query->asked_count + selection->count;
    LP_NEW(ctx, &scratch, anchors, count);
    for (size_t i = 0; i < count; i++)
        anchors[i] =
            i < query->asked_count ? query->asked[i] : selection->rows[i - query->asked_count];
    const lp_clustering_plan plan = {.anchors = anchors,
                                     .anchor_count = count,
                                     .more = query->wanted - selection->count,
                                     .view = view};
    const lp_clusters *clusters;
    const lp_rows rows = lp_all_rows(&view->x);
    LP_TRY(lp_workspace_clusters(ctx, query->work, query->options, &plan, &clusters));
    lp_selection_take_least(selection, clusters, count, &rows, clusters->squared);
    return LP_OK;
}

static lp_status choose(lp_context *ctx, const lp_query *query, lp_selection *selection) {
    const lp_view *columns = lp_views_columns(&query->work->prepared->views);
    const bool both = columns && query->options->smoothing > 0 && has_outskirts(&columns->x);
    const size_t later = both ? (query->wanted + 1) / 3 : 0;
    LP_TRY(cover_space(ctx, query, later, selection));
    return later ? cover_columns(ctx, query, columns, selection) : LP_OK;
}

const lp_selector lp_selector_kmeans = {
    .choice = {"kmeans", "the row nearest each KMeans centre, and later the unsure ones"},
    .later = &lp_selector_uncertain,
    .choose = choose};
