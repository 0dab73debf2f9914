#include "pipeline/prepared.h"

#include "pipeline/options.h"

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
    *prepared = LP_TAKE(p);
    return LP_OK;
}

void lp_prepared_free(lp_prepared *prepared) {
    if (!prepared)
        return;
    lp_arena_clear(&prepared->last.arena);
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

lp_status lp_prepared_space(lp_context *ctx, lp_prepared *prepared, const lp_options *options,
                            size_t questions, const lp_matrix **space) {
    LP_UNUSED(ctx, options, questions);
    *space = &prepared->features;
    return LP_OK;
}
