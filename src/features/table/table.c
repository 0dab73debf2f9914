/* Table features: the columns are scaled as robust.h says, and then weighed by how smoothly they
 * vary over the neighbour graph, which tells those that carry structure from noise. Wide tables are
 * projected onto their principal components. */
#include "features/method.h"

#include "features/pca.h"
#include "features/table/outliers.h"
#include "features/table/robust.h"
#include "graph/graph.h"

#include <math.h>
#include <string.h>

enum {
    MOST_ROWS = 3000,
    FEWEST_ROWS = 1000,
    MOST_VALUES = 1 << 21,
    COMPONENTS = 64,
    STEPS = 4,
    ROUNDS = 3
};

/* No column is weighed down so far that rows which differ in it become alike. */
static const float least_weight = 0.03F;

/* Sets each factor to the share of the column's variance that is left
 * after a short walk over the graph that the factors give so far. */
static lp_status reweigh(lp_context *ctx, const lp_rows *sample, const float *centre,
                         float *factors) {
    LP_SCRATCH(scratch);
    lp_matrix x, walked;
    lp_graph graph;
    lp_moments before, after;
    LP_TRY(lp_rows_scale(ctx, &scratch, sample, centre, factors, &x));
    LP_TRY(lp_graph_build(ctx, &scratch, &x, LP_USUAL_NEIGHBOURS, &graph));
    LP_TRY(lp_graph_values_new(ctx, &scratch, &graph, x.columns, &walked));
    lp_rows_load(lp_kernels_pick(), &(lp_rows){x, graph.row_of, graph.nodes}, NULL, walked.values,
                 walked.columns);
    const lp_rows nodes = lp_all_rows(&walked);
    LP_TRY(lp_rows_moments(ctx, &scratch, &nodes, &before));
    LP_TRY(lp_graph_walk(ctx, &graph, STEPS, &walked));
    LP_TRY(lp_rows_moments(ctx, &scratch, &nodes, &after));
    /* A column that is constant in the sample has no variance but what rounding gives the walk. */
    for (size_t j = 0; j < x.columns; j++)
        if (before.variance[j] > 0) {
            const double share = fmin(after.variance[j] / before.variance[j], 1);
            factors[j] = fmaxf((float)share, least_weight);
        }
    return LP_OK;
}

static lp_status learn(lp_context *ctx, const lp_feature_input *pool, const lp_options *options,
                       lp_store *store) {
    LP_UNUSED(options);
    const size_t columns = pool->x.columns;
    const lp_rows rows = lp_all_rows(&pool->x);
    LP_SCRATCH(scratch);
    lp_rows drawn;
    lp_matrix x;
    LP_TRY(lp_rows_sample(ctx, &scratch, &rows,
                          lp_max(FEWEST_ROWS, lp_min(MOST_ROWS, MOST_VALUES / columns)), &drawn));
    LP_TRY(lp_note_outliers(ctx, pool->data));
    LP_TRY(lp_robust_learn(ctx, &pool->x, store));
    LP_TRY(lp_robust_apply(ctx, &scratch, store, &drawn, &x));
    const lp_rows sample = lp_all_rows(&x);
    lp_moments moments;
    float *factors;
    LP_NEW(ctx, &scratch, factors, columns);
    LP_TRY(lp_rows_moments(ctx, &scratch, &sample, &moments));
    for (size_t j = 0; j < columns; j++)
        factors[j] = 1;
    for (size_t round = 0; round < ROUNDS; round++)
        LP_TRY(reweigh(ctx, &sample, moments.mean, factors));

    lp_matrix scaled;
    lp_projection projection;
    LP_TRY(lp_rows_scale(ctx, &scratch, &sample, moments.mean, factors, &scaled));
    const lp_rows all = lp_all_rows(&scaled);
    LP_TRY(lp_pca(ctx, &scratch, &all, COMPONENTS, &projection));
    projection.centre = moments.mean;
    for (size_t j = 0; j < columns; j++)
        for (size_t c = 0; c < projection.outputs; c++)
            lp_float_row(&projection.weights, j)[c] *= factors[j];
    return lp_projection_save(ctx, &projection, store);
}

static lp_status apply(lp_context *ctx, lp_arena *arena, const lp_store *store,
                       const lp_feature_input *input, lp_matrix *out) {
    LP_SCRATCH(scratch);
    lp_feature_input scaled = *input;
    const lp_rows rows = lp_all_rows(&input->x);
    /* In models of format 1, the projection does the scaling. */
    if (lp_store_find(store, "robust.curves"))
        LP_TRY(lp_robust_apply(ctx, &scratch, store, &rows, &scaled.x));
    return lp_features_project(ctx, arena, store, &scaled, out);
}

static bool suits(const lp_data *pool, const lp_options *options) {
    return lp_suits_tables(pool, options) && !lp_text_leads(pool);
}

static lp_status confirm(lp_context *ctx, const lp_data *pool, bool *taken) {
    bool vectors;
    LP_TRY(lp_vectors_lead(ctx, pool, &vectors));
    *taken = !vectors;
    return LP_OK;
}

const lp_feature_method lp_features_table = {
    .choice = {"table", "robust, with the columns that carry structure weighed up"},
    .suits = suits,
    .confirm = confirm,
    .learn = learn,
    .apply = apply};
