/* Features for rows that have nothing but edges: random numbers averaged along those, so that two
 * rows are alike as far as walks from them meet. They exist only for that one graph. */
#include "features/derived.h"

#include "base/random.h"
#include "dataset/columns.h"
#include "features/pca.h"

#include <string.h>

enum { COLUMNS = 128, STEPS = 8 };

static lp_status learn(lp_context *ctx, const lp_feature_input *pool, const lp_options *options,
                       lp_store *store) {
    LP_UNUSED(options);
    if (!pool->data->edges.at)
        return LP_FAIL(ctx, LP_BAD_INPUT, "`features=links` needs `edges`");
    uint64_t sum = lp_edges_sum(&pool->data->edges);
    return lp_store_put(ctx, store, "links.sum", &(lp_matrix){LP_BYTE, 1, sizeof sum, &sum});
}

static lp_status apply(lp_context *ctx, lp_arena *arena, const lp_store *store,
                       const lp_feature_input *input, lp_matrix *out) {
    const lp_data *data = input->data;
    const uint64_t sum = lp_edges_sum(&data->edges);
    lp_matrix stored, x;
    LP_TRY(lp_store_get(ctx, store, "links.sum", LP_BYTE, 1, sizeof sum, &stored));
    if (!data->edges.at || memcmp(stored.values, &sum, sizeof sum) != 0)
        return LP_FAIL(ctx, LP_BAD_INPUT,
                       "%s: a model made from `edges` alone knows only the rows of that graph; run "
                       "again with the new rows and their edges in the pool",
                       data->source);
    LP_SCRATCH(scratch);
    lp_graph graph;
    lp_random random = lp_random_seeded(LP_DATA_SEED);
    LP_TRY(lp_graph_of_edges(ctx, &scratch, &data->edges, data->values.rows, &graph));
    LP_TRY(lp_matrix_new(ctx, &scratch, LP_FLOAT, graph.rows, COLUMNS, &x));
    for (size_t at = 0; at < x.rows * COLUMNS; at++)
        ((float *)x.values)[at] = lp_random_below(&random, 2) ? 1 : -1;
    LP_TRY(lp_average_rows(ctx, arena, &graph, &x, STEPS, out));
    *out = lp_matrix_slice(out, input->first, input->x.rows);
    for (size_t row = 0; row < out->rows; row++)
        lp_normalise(lp_float_row(out, row), COLUMNS, 0);
    return LP_OK;
}

static bool suits(const lp_data *pool, const lp_options *options) {
    LP_UNUSED(options);
    return pool->edges.at && !pool->values.columns &&
           !lp_count_texts(pool->columns, pool->column_count);
}

const lp_feature_method lp_features_links = {
    .choice = {"links", "where a row lies among the given edges"},
    .suits = suits,
    .without_values = true,
    .averages = true,
    .learn = learn,
    .apply = apply};
