/* Features: what rows look like to the later stages. A method learns from the pool's values alone,
 * and keeps what it learned in a store, from which it can describe any rows. */
#pragma once

#include "base/choices.h"
#include "base/store.h"
#include "dataset/data.h"

typedef struct lp_feature_method {
    lp_choice choice;
    /* Is not given the labels. `x` has no gaps or categories: table/encoding.h says how. */
    lp_status (*learn)(lp_context *ctx, const lp_matrix *x, lp_shape shape,
                       const lp_options *options, lp_store *store);
    /* `out` may be `x` itself. The store may come from a file, so its sizes are checked. */
    lp_status (*apply)(lp_context *ctx, lp_arena *arena, const lp_store *store, const lp_matrix *x,
                       lp_shape shape, lp_matrix *out);
} lp_feature_method;

extern const lp_choices lp_feature_methods;
extern const lp_feature_method lp_features_raw, lp_features_standard, lp_features_pca,
    lp_features_distances, lp_features_image, lp_features_table;

/* Learns `options->features` from the pool, into an empty store. */
lp_status lp_features_learn(lp_context *ctx, const lp_data *pool, const lp_options *options,
                            lp_store *store);
/* Describes `count` rows from `first` on. The result may point into the data. */
lp_status lp_features_apply(lp_context *ctx, lp_arena *arena, const lp_store *store,
                            const lp_data *data, size_t first, size_t count, lp_matrix *out);

/* The factor that a classifier should see the features multiplied by. Keeping it apart lets bytes
 * stay bytes. */
float lp_features_scale(const lp_store *store);
/* For methods: makes that factor bring images to 0..1, unless the options say otherwise. */
lp_status lp_features_learn_scale(lp_context *ctx, const lp_matrix *x, lp_shape shape,
                                  const lp_options *options, lp_store *store);
/* For methods that learn nothing but a projection: their `apply`. */
lp_status lp_features_project(lp_context *ctx, lp_arena *arena, const lp_store *store,
                              const lp_matrix *x, lp_shape shape, lp_matrix *out);
