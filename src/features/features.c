#include "features/features.h"

#include "base/random.h"
#include "dataset/form.h"
#include "features/join.h"
#include "features/pretrained.h"
#include "features/table/encoding.h"

#include <string.h>

/* Fewer coordinates than this are a map, and not directions: they are taken as a table. */
enum { LEAST_EMBEDDING = 16 };

/* These two stand for the methods that suit the data. */
static const lp_feature_method all = {.choice = {"all", "every view that suits the data"}};
static const lp_feature_method automatic = {
    .choice = {"auto", "the first of those: the main view"}};

static const lp_feature_method *const methods[] = {&all,
                                                   &automatic,
                                                   &lp_features_encoder,
                                                   &lp_features_photo,
                                                   &lp_features_image,
                                                   &lp_features_table,
                                                   &lp_features_side_encoder,
                                                   &lp_features_text,
                                                   &lp_features_vectors,
                                                   &lp_features_robust,
                                                   &lp_features_links,
                                                   &lp_features_raw,
                                                   &lp_features_standard,
                                                   &lp_features_pca,
                                                   &lp_features_distances};

const lp_choices lp_feature_methods = LP_CHOICE_POINTERS("features", methods);

static lp_status list_methods(lp_context *ctx, const lp_data *pool, const lp_options *options,
                              lp_views *views) {
    const lp_feature_method *named;
    LP_CHOOSE(ctx, &lp_feature_methods, options->features, named);
    if (named == &lp_features_raw && !lp_data_computed(pool)->values.columns) {
        lp_note(ctx, "%s: has no raw values, so `features=auto` stands in for them", pool->source);
        named = &automatic;
    }
    lp_advise_encoder(ctx, pool,
                      !pool->embeddings && (!named->learn || named == &lp_features_encoder));
    if (!named->learn && pool->embeddings && pool->embeddings->values.columns >= LEAST_EMBEDDING)
        named = &lp_features_vectors;
    pool = lp_data_computed(pool);
    if (named->learn && !named->without_values && !pool->values.columns)
        return LP_FAIL(ctx, LP_BAD_INPUT,
                       "%s: has no numbers or categories for `features=%s`; say `features=auto`",
                       pool->source, named->choice.name);
    for (size_t i = 0; i < LP_COUNT(methods); i++) {
        const lp_feature_method *method = methods[i];
        bool taken = named->learn ? method == named : method->suits && method->suits(pool, options);
        if (taken && !named->learn && method->confirm)
            LP_TRY(method->confirm(ctx, pool, &taken));
        if (taken)
            views->at[views->count++].method = method;
    }
    if (!views->count)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: has nothing to compute on", pool->source);
    const lp_view first = views->at[0];
    bool yields = false;
    if (views->count > 1 && first.method->yields)
        LP_TRY(first.method->yields(ctx, pool, &yields));
    if (yields) {
        views->at[0] = views->at[1];
        views->at[1] = first;
    }
    if (named == &automatic)
        views->count = 1;
    return LP_OK;
}

/* The main view's arrays lie in the store itself, and each other's in a part named by its number.
 */
static lp_status learn_view(lp_context *ctx, const lp_feature_method *method, size_t number,
                            const lp_feature_input *pool, const lp_options *options,
                            lp_store *store) {
    if (!number)
        return method->learn(ctx, pool, options, store);
    LP_AUTO(lp_store_clear) lp_store part = {0};
    LP_TRY(method->learn(ctx, pool, options, &part));
    return lp_store_put_part(ctx, store, lp_view_name(number).text, &part);
}

lp_status lp_features_learn(lp_context *ctx, const lp_data *pool, const lp_options *options,
                            lp_store *store) {
    lp_views views = {0};
    const char *names[LP_MOST_VIEWS];
    LP_TRY(list_methods(ctx, pool, options, &views));
    for (size_t v = 0; v < views.count; v++)
        names[v] = views.at[v].method->choice.name;
    LP_TRY(lp_store_put_texts(ctx, store, "features", names, views.count));
    LP_TRY(lp_form_save(ctx, pool, store));
    pool = lp_data_computed(pool);
    if (pool->origin)
        LP_TRY(lp_store_put(ctx, store, "origin",
                            &(lp_matrix){LP_DOUBLE, 1, pool->values.columns, pool->origin}));
    LP_SCRATCH(scratch);
    lp_feature_input input = {.x = pool->values, .shape = pool->shape, .data = pool};
    if (!lp_data_is_images(pool) && pool->values.columns)
        LP_TRY(lp_encoding_learn(ctx, pool, store));
    LP_TRY(lp_encoding_apply(ctx, &scratch, store, pool, &input.x));
    lp_context unseeded = *ctx;
    unseeded.seed = LP_DATA_SEED;
    for (size_t v = 0; v < views.count; v++)
        LP_TRY(lp_context_adopt(
            ctx, &unseeded, learn_view(&unseeded, views.at[v].method, v, &input, options, store)));
    return LP_OK;
}

/* Moves rows that were stored relative to their own origin to the pool's. */
static lp_status align(lp_context *ctx, lp_arena *arena, const lp_store *store, const lp_data *data,
                       size_t first, lp_matrix *x) {
    lp_matrix stored = {0};
    if (lp_store_find(store, "origin"))
        LP_TRY(lp_store_get(ctx, store, "origin", LP_DOUBLE, 1, x->columns, &stored));
    const double *origin = stored.values;
    if (origin && data->origin ? memcmp(origin, data->origin, lp_row_size(&stored)) == 0
                               : origin == data->origin)
        return LP_OK;
    LP_TRY(lp_matrix_new(ctx, arena, LP_FLOAT, x->rows, x->columns, x));
    for (size_t row = 0; row < x->rows; row++)
        for (size_t j = 0; j < x->columns; j++)
            lp_float_row(x, row)[j] =
                (float)(lp_data_value(data, first + row, j) - (origin ? origin[j] : 0));
    return LP_OK;
}

static lp_status apply_view(lp_context *ctx, lp_arena *arena, const lp_store *store, size_t number,
                            const lp_feature_input *input, lp_view *view) {
    LP_AUTO(lp_store_clear) lp_store part = {0};
    if (number)
        LP_TRY(lp_store_get_part(ctx, store, lp_view_name(number).text, &part));
    return view->method->apply(ctx, arena, number ? &part : store, input, &view->x);
}

lp_status lp_features_apply(lp_context *ctx, lp_arena *arena, const lp_store *store,
                            const lp_data *data, size_t first, size_t count, lp_views *views) {
    LP_SCRATCH(scratch);
    lp_texts names;
    lp_form form;
    data = lp_data_computed(data);
    LP_TRY(lp_store_get_texts(ctx, &scratch, store, "features", &names));
    LP_TRY(lp_form_load_size(ctx, store, &form));
    LP_TRY(lp_form_check_size(ctx, &form, "the model", data));
    LP_SCRATCH(encoded);
    lp_feature_input input = {.x = lp_matrix_slice(&data->values, first, count),
                              .shape = form.shape,
                              .data = data,
                              .first = first};
    LP_TRY(align(ctx, &encoded, store, data, first, &input.x));
    LP_TRY(lp_encoding_apply(ctx, &encoded, store, data, &input.x));
    *views = (lp_views){.count = names.count};
    for (size_t v = 0; v < names.count; v++) {
        const lp_feature_method *method = lp_choose_any(ctx, &lp_feature_methods, names.at[v]);
        if (!method)
            return LP_BAD_OPTION;
        if (v == LP_MOST_VIEWS || !method->apply)
            return lp_store_damaged(ctx, "features");
        views->at[v].method = method;
        if (lp_join_sees(store, v))
            LP_TRY(apply_view(ctx, arena, store, v, &input, &views->at[v]));
        if (views->at[v].x.values == input.x.values)
            lp_arena_adopt(arena, &encoded);
    }
    return LP_OK;
}
