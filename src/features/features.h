/* Features: the views in which the later stages see the rows, a matrix from each of one or more
 * methods. The first is the main view, on which the graph is built and questions are spread. */
#pragma once

#include "features/views.h"

extern const lp_choices lp_feature_methods;

/* Learns `options->features` from the pool, into an empty store. */
lp_status lp_features_learn(lp_context *ctx, const lp_data *pool, const lp_options *options,
                            lp_store *store);
/* Describes `count` rows from `first` on. The result may point into the data. A view that the
 * store's classifier does not see is left empty. */
lp_status lp_features_apply(lp_context *ctx, lp_arena *arena, const lp_store *store,
                            const lp_data *data, size_t first, size_t count, lp_views *views);
