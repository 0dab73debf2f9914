#include "model/prepared.h"

#include "model/smooth.h"
#include "session/options.h"

#include <string.h>

lp_status lp_prepare(lp_context *ctx, const lp_data *data, const lp_options *options,
                     lp_prepared **prepared) {
    LP_TRY(lp_settings_check(ctx, lp_option_settings, options));
    double mark = lp_clock();
    LP_AUTO(lp_prepared_release) lp_prepared *p = NULL;
    LP_NEW_OBJECT(ctx, p);
    p->data = data;
    LP_TRY(lp_features_learn(ctx, data, options, &p->store));
    LP_TRY(lp_features_apply(ctx, &p->arena, &p->store, data, 0, data->values.rows, &p->features));
    p->feature_seconds = lp_lap(&mark);
    const lp_graph *graph;
    if (options->smoothing > 0)
        LP_TRY(lp_prepared_graph(ctx, p, &graph));
    *prepared = LP_TAKE(p);
    return LP_OK;
}

void lp_prepared_free(lp_prepared *prepared) {
    if (!prepared)
        return;
    lp_arena_clear(&prepared->last.arena);
    lp_arena_clear(&prepared->space_arena);
    lp_arena_clear(&prepared->grown.arena);
    lp_store_clear(&prepared->store);
    lp_arena_clear(&prepared->arena);
}

bool lp_options_share_features(const lp_options *a, const lp_options *b) {
    return strcmp(a->features, b->features) == 0 && a->unscaled == b->unscaled &&
           a->centres == b->centres && a->restarts == b->restarts;
}

lp_status lp_prepared_test(lp_context *ctx, lp_prepared *prepared, const lp_matrix **features) {
    const lp_data *test = prepared->data->test;
    if (!prepared->test_features.values) {
        lp_matrix made;
        LP_TRY(lp_features_apply(ctx, &prepared->arena, &prepared->store, test, 0,
                                 test->values.rows, &made));
        prepared->test_features = made;
    }
    *features = &prepared->test_features;
    return LP_OK;
}

lp_status lp_prepared_graph(lp_context *ctx, lp_prepared *prepared, const lp_graph **graph) {
    if (!prepared->graph.nodes) {
        double mark = lp_clock();
        lp_graph built;
        LP_TRY(lp_graph_build(ctx, &prepared->arena, &prepared->features, &built));
        prepared->graph = built;
        prepared->graph_seconds = lp_lap(&mark);
    }
    *graph = &prepared->graph;
    return LP_OK;
}

lp_status lp_prepared_space(lp_context *ctx, lp_prepared *prepared, const lp_options *options,
                            size_t questions, const lp_matrix **space) {
    *space = &prepared->features;
    if (options->smoothing == 0)
        return LP_OK;
    const lp_graph *graph;
    LP_TRY(lp_prepared_graph(ctx, prepared, &graph));
    const size_t steps = lp_smoothing_steps(graph, questions, options->smoothing);
    if (steps != prepared->space_steps) {
        prepared->space_steps = 0;
        lp_arena_clear(&prepared->space_arena);
        LP_TRY(lp_smooth(ctx, &prepared->space_arena, graph, &prepared->features, steps,
                         &prepared->space));
        prepared->space_steps = steps;
    }
    *space = &prepared->space;
    return LP_OK;
}
