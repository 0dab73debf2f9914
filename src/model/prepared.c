#include "model/prepared.h"

#include "features/derived.h"

#include <string.h>

lp_status lp_prepared_new(lp_context *ctx, const lp_data *data, const lp_options *options,
                          bool with_graph, lp_prepared **prepared) {
    double mark = lp_clock();
    LP_AUTO(lp_prepared_release) lp_prepared *p = NULL;
    LP_NEW_OBJECT(ctx, p);
    p->data = data;
    p->options = *options;
    LP_TRY(lp_copy_text(ctx, &p->arena, options->features, &p->options.features));
    LP_TRY(lp_features_learn(ctx, data, options, &p->store));
    LP_TRY(lp_features_apply(ctx, &p->arena, &p->store, data, 0, data->values.rows, &p->views));
    p->features = p->views.at[0].x;
    LP_TRY(lp_views_add_parts(ctx, &p->arena, &p->views));
    p->feature_seconds = lp_lap(&mark);
    if (data->edges.at) {
        LP_TRY(lp_graph_of_edges(ctx, &p->arena, &data->edges, data->values.rows, &p->graph));
        LP_TRY(lp_views_add_linked(ctx, &p->arena, &p->graph, &p->views));
        p->features = p->views.at[p->views.count - 1].x;
    } else if (with_graph || p->views.at[0].method->averages) {
        LP_TRY(lp_graph_build(ctx, &p->arena, &p->features, options->neighbors, &p->graph));
        LP_TRY(lp_views_add_averaged(ctx, &p->arena, &p->graph, &p->views));
    }
    p->graph_seconds = p->graph.nodes ? lp_lap(&mark) : 0;
    *prepared = LP_TAKE(p);
    return LP_OK;
}

void lp_prepared_free(lp_prepared *prepared) {
    if (!prepared)
        return;
    lp_store_clear(&prepared->store);
    lp_arena_clear(&prepared->arena);
}

bool lp_options_share_features(const lp_options *a, const lp_options *b) {
    if (strcmp(a->features, b->features) != 0 || a->unscaled != b->unscaled ||
        a->neighbors != b->neighbors)
        return false;
    return strcmp(a->features, lp_features_distances.choice.name) != 0 ||
           (a->centres == b->centres && a->restarts == b->restarts);
}

lp_status lp_prepared_test(lp_context *ctx, lp_arena *arena, const lp_prepared *prepared,
                           lp_views *views) {
    const lp_data *test = prepared->data->test;
    return lp_features_apply(ctx, arena, &prepared->store, test, 0, test->values.rows, views);
}
