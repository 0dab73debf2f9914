#include "model/workspace.h"

#include "kmeans/centres.h"
#include "model/smooth.h"

#include <string.h>

/* Smoothed features cluster as well from a sample of this size as from all rows. */
enum { LEAST_SAMPLE = 15000, SAMPLE_PER_CLUSTER = 10 };

void lp_workspace_clear(lp_workspace *work) {
    lp_arena_clear(&work->free.arena);
    lp_arena_clear(&work->anchored.arena);
    lp_arena_clear(&work->space_arena);
    lp_arena_clear(&work->arena);
}

lp_status lp_workspace_graph(lp_context *ctx, lp_workspace *work, const lp_graph **graph) {
    *graph = work->prepared->graph.nodes ? &work->prepared->graph : &work->graph;
    if ((*graph)->nodes)
        return LP_OK;
    lp_graph built;
    LP_TRY(lp_graph_build(ctx, &work->arena, &work->prepared->features,
                          work->prepared->options.neighbors, &built));
    work->graph = built;
    return LP_OK;
}

lp_status lp_workspace_test(lp_context *ctx, lp_workspace *work, const lp_views **views) {
    *views = &work->test_views;
    if (work->test_views.count)
        return LP_OK;
    lp_views made;
    LP_TRY(lp_prepared_test(ctx, &work->arena, work->prepared, &made));
    work->test_views = made;
    return LP_OK;
}

lp_status lp_workspace_space(lp_context *ctx, lp_workspace *work, const lp_options *options,
                             size_t questions, const lp_matrix **space) {
    *space = &work->prepared->features;
    if (options->smoothing == 0)
        return LP_OK;
    const lp_graph *graph;
    LP_TRY(lp_workspace_graph(ctx, work, &graph));
    const size_t steps = lp_smoothing_steps(graph, questions, options->smoothing);
    if (steps != work->space_steps) {
        work->space_steps = 0;
        lp_arena_clear(&work->space_arena);
        LP_TRY(lp_smooth(ctx, &work->space_arena, graph, *space, steps, &work->space));
        work->space_steps = steps;
    }
    *space = &work->space;
    return LP_OK;
}

static bool is_kept(const lp_kept_clusters *kept, const lp_kept_clusters *wanted) {
    const lp_kmeans_options *a = &kept->kmeans, *b = &wanted->kmeans;
    return kept->seed == wanted->seed && kept->smoothing == wanted->smoothing &&
           kept->later == wanted->later && kept->view == wanted->view &&
           a->clusters == b->clusters && a->restarts == b->restarts &&
           a->anchor_count == b->anchor_count &&
           (!a->anchor_count ||
            memcmp(a->anchors, b->anchors, a->anchor_count * sizeof *a->anchors) == 0);
}

static lp_status cluster(lp_context *ctx, lp_arena *arena, const lp_matrix *space,
                         lp_kept_clusters *wanted) {
    lp_kmeans_options *kmeans = &wanted->kmeans;
    int32_t *anchors;
    LP_NEW(ctx, arena, anchors, kmeans->anchor_count);
    for (size_t i = 0; i < kmeans->anchor_count; i++)
        anchors[i] = kmeans->anchors[i];
    kmeans->anchors = anchors;
    const size_t enough = lp_max(LEAST_SAMPLE, SAMPLE_PER_CLUSTER * kmeans->clusters);
    if (wanted->smoothing == 0 || space->rows <= enough)
        return lp_kmeans(ctx, arena, space, kmeans, &wanted->clusters);
    return lp_kmeans_sampled(ctx, arena, space, enough, kmeans, &wanted->clusters);
}

lp_status lp_workspace_clusters(lp_context *ctx, lp_workspace *work, const lp_options *options,
                                const lp_clustering_plan *plan, const lp_clusters **clusters) {
    const size_t anchor_count = plan->anchor_count, more = plan->more;
    lp_kept_clusters wanted = {.seed = ctx->seed,
                               .smoothing = options->smoothing,
                               .later = plan->later,
                               .view = plan->view,
                               .kmeans = lp_kmeans_defaults(anchor_count + more)};
    /* A few clusters of smoothed features are quick to find, and depend most on their start. */
    const size_t worthwhile = options->smoothing > 0 && !plan->later && !plan->view
                                  ? lp_min(3, 150 / (anchor_count + more))
                                  : 1;
    wanted.kmeans.restarts = more ? lp_max(options->restarts, worthwhile) : 1;
    wanted.kmeans.anchors = plan->anchors;
    wanted.kmeans.anchor_count = anchor_count;
    lp_kept_clusters *kept = anchor_count ? &work->anchored : &work->free;
    *clusters = &kept->clusters;
    if (is_kept(kept, &wanted))
        return LP_OK;

    lp_arena_clear(&kept->arena);
    *kept = (lp_kept_clusters){0};
    const lp_matrix *space = plan->view ? &plan->view->x : NULL;
    if (!space)
        LP_TRY(
            lp_workspace_space(ctx, work, options, wanted.kmeans.clusters + plan->later, &space));
    LP_TRY(cluster(ctx, &kept->arena, space, &wanted));
    wanted.arena = kept->arena;
    *kept = wanted;
    return LP_OK;
}
