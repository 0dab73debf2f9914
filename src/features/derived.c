#include "features/derived.h"

#include "features/pca.h"

#include <string.h>

enum { NEIGHBOUR_STEPS = 8, NEAR_STEPS = 4, FAR_STEPS = 16 };

const lp_feature_method lp_features_derived = {.choice = {"derived", ""}};

static void add(lp_views *views, size_t source, size_t first, const lp_matrix *x) {
    if (views->count < LP_MOST_VIEWS)
        views->at[views->count++] =
            (lp_view){.method = &lp_features_derived, .x = *x, .source = source, .first = first};
}

lp_status lp_views_add_parts(lp_context *ctx, lp_arena *arena, lp_views *views) {
    for (size_t v = 0; v < views->count; v++) {
        const lp_matrix *whole = &views->at[v].x;
        for (const lp_sphere *part = views->at[v].method->parts; part && part->name; part++) {
            lp_matrix x;
            LP_TRY(lp_matrix_new(ctx, arena, LP_FLOAT, whole->rows, part->columns, &x));
            for (size_t row = 0; row < x.rows; row++)
                memcpy(lp_row(&x, row), lp_float_row(whole, row) + part->first, lp_row_size(&x));
            add(views, v, part->first, &x);
        }
    }
    return LP_OK;
}

lp_status lp_average_rows(lp_context *ctx, lp_arena *arena, const lp_graph *graph,
                          const lp_matrix *x, size_t steps, lp_matrix *averaged) {
    LP_SCRATCH(scratch);
    /* A lazy step is a plain one over the graph with a loop at each node, as heavy as its edges. */
    lp_graph lazy = *graph;
    const size_t edges = graph->starts[graph->nodes] + graph->nodes;
    LP_NEW(ctx, &scratch, lazy.starts, graph->nodes + 1);
    LP_NEW(ctx, &scratch, lazy.ends, edges);
    LP_NEW(ctx, &scratch, lazy.transitions, edges);
    for (size_t node = 0, at = 0; node < graph->nodes; lazy.starts[++node] = at) {
        for (size_t e = graph->starts[node]; e < graph->starts[node + 1]; e++) {
            lazy.ends[at] = graph->ends[e];
            lazy.transitions[at++] = graph->transitions[e] / 2;
        }
        lazy.ends[at] = (int32_t)node;
        lazy.transitions[at++] = 0.5F;
    }
    lp_matrix walked;
    LP_TRY(lp_graph_values_new(ctx, &scratch, graph, x->columns, &walked));
    lp_rows_load(lp_kernels_pick(), &(lp_rows){*x, graph->row_of, graph->nodes}, NULL,
                 walked.values, walked.columns);
    LP_TRY(lp_graph_walk(ctx, &lazy, steps, &walked));
    LP_TRY(lp_matrix_new(ctx, arena, LP_FLOAT, x->rows, x->columns, averaged));
    for (size_t row = 0; row < x->rows; row++)
        memcpy(lp_row(averaged, row), lp_row(&walked, (size_t)graph->node_of[row]),
               lp_row_size(averaged));
    return LP_OK;
}

static lp_status add_average(lp_context *ctx, lp_arena *arena, const lp_graph *graph, size_t source,
                             size_t steps, lp_views *views) {
    const lp_feature_method *method = views->at[source].method;
    lp_matrix x;
    LP_TRY(lp_average_rows(ctx, arena, graph, &views->at[source].x, steps, &x));
    /* Averaging shortens a direction most where the neighbours differ. */
    for (size_t row = 0; (method->averages || method->own_graph) && row < x.rows; row++)
        lp_normalise(lp_float_row(&x, row), x.columns, 0);
    add(views, source, 0, &x);
    return LP_OK;
}

lp_status lp_views_add_averaged(lp_context *ctx, lp_arena *arena, const lp_graph *graph,
                                lp_views *views) {
    if (views->at[0].method->averages)
        LP_TRY(add_average(ctx, arena, graph, 0, NEIGHBOUR_STEPS, views));
    for (size_t v = 1; v < views->count; v++) {
        LP_SCRATCH(scratch);
        lp_graph own;
        if (!views->at[v].method->own_graph)
            continue;
        LP_TRY(lp_graph_build(ctx, &scratch, &views->at[v].x, LP_USUAL_NEIGHBOURS, &own));
        LP_TRY(add_average(ctx, arena, &own, v, NEIGHBOUR_STEPS, views));
    }
    return LP_OK;
}

lp_status lp_views_add_linked(lp_context *ctx, lp_arena *arena, const lp_graph *graph,
                              lp_views *views) {
    size_t source = 0;
    while (source < views->count && !views->at[source].method->averages)
        source++;
    source = source < views->count ? source : 0;
    LP_TRY(add_average(ctx, arena, graph, source, FAR_STEPS, views));
    return add_average(ctx, arena, graph, source, NEAR_STEPS, views);
}
