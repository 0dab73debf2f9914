/* A feature method: one way to describe rows as numbers. It learns from the pool alone, and keeps
 * what it learned in a store of its own, from which it can describe any rows. */
#pragma once

#include "base/choices.h"
#include "base/store.h"
#include "dataset/data.h"
#include "features/sphere.h"

/* Some rows of a data set. */
typedef struct lp_feature_input {
    lp_matrix x;    /* Their values, with gaps and categories encoded. */
    lp_shape shape; /* Of the pool's images. */
    const lp_data
        *data; /* For their texts and pictures. Its labels, ids and file names may not be used. */
    size_t first; /* The data's row that `x` starts with. */
} lp_feature_input;

typedef struct lp_feature_method {
    lp_choice choice;
    /* Whether `all` takes it for this pool; the first that suits is also `auto`. NULL for never. */
    bool (*suits)(const lp_data *pool, const lp_options *options);
    bool keeps_columns; /* Each of its columns is one of the data's, so trees can cut along them. */
    bool without_values; /* It needs no numbers or categories. */
    bool averages;       /* The learners also see it averaged over the graph. */
    bool own_graph; /* Beside another main view, they see it averaged over a graph of its own. */
    /* NULL, or the spheres that it is made of, up to one without a name. The learners also see each
     * of them alone. */
    const lp_sphere *parts;
    /* NULL, or a closer look at a pool that it suits, which may set `*taken` to false. */
    lp_status (*confirm)(lp_context *ctx, const lp_data *pool, bool *taken);
    /* NULL, or says whether it would rather let the next view be the main one. */
    lp_status (*yields)(lp_context *ctx, const lp_data *pool, bool *yields);
    lp_status (*learn)(lp_context *ctx, const lp_feature_input *pool, const lp_options *options,
                       lp_store *store);
    /* `out` may be the input's `x`. The store may come from a file, so its sizes are checked. */
    lp_status (*apply)(lp_context *ctx, lp_arena *arena, const lp_store *store,
                       const lp_feature_input *input, lp_matrix *out);
} lp_feature_method;

extern const lp_feature_method lp_features_raw, lp_features_standard, lp_features_pca,
    lp_features_distances, lp_features_image, lp_features_table, lp_features_robust,
    lp_features_photo, lp_features_text, lp_features_vectors, lp_features_links,
    lp_features_encoder, lp_features_side_encoder;

/* ---- raw.c ---- */

/* The factor that a classifier should see the features multiplied by. Keeping it apart lets bytes
 * stay bytes. */
float lp_features_scale(const lp_store *store);
/* A `learn` that makes that factor bring images to 0..1, unless the options say otherwise. */
lp_status lp_features_learn_scale(lp_context *ctx, const lp_feature_input *pool,
                                  const lp_options *options, lp_store *store);

/* ---- components.c ---- */

/* The `apply` of methods that learn nothing but a projection. */
lp_status lp_features_project(lp_context *ctx, lp_arena *arena, const lp_store *store,
                              const lp_feature_input *input, lp_matrix *out);

/* ---- image/image.c ---- */

/* Whether the images are writing or drawings: thin or small ink on a plain background. */
lp_status lp_images_are_strokes(lp_context *ctx, const lp_data *pool, bool *strokes);

/* ---- vectors.c ---- */

/* Whether a table's columns are those of embeddings, so that `vectors` is the main view. */
lp_status lp_vectors_lead(lp_context *ctx, const lp_data *pool, bool *lead);

/* ---- text/text.c ---- */

/* Whether a table's text says more than its other columns, and so is the main view. */
bool lp_text_leads(const lp_data *pool);
