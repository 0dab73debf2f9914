/* Table features: the columns are standardised, and then weighed by how smoothly they vary over the
 * neighbour graph, which tells those that carry structure from noise. Wide tables are projected
 * onto their principal components. */
#include "features/features.h"

#include "features/pca.h"
#include "graph/graph.h"

#include <math.h>
#include <string.h>

enum { MOST_ROWS = 3000, FEWEST_ROWS = 1000, MOST_VALUES = 1 << 21, COMPONENTS = 64, STEPS = 4 };

static const size_t rounds = 2;
/* A column's deviation counts as at least this share of its range, or the few rows in which a
 * sparse column is set would lie far from all others. */
static const float least_deviation = 0.0625F;
/* No column is weighed down so far that rows which differ in it become alike. */
static const float least_weight = 0.03F;

static lp_status standardise(lp_context *ctx, const lp_rows *rows, const lp_moments *moments,
                             float *factors) {
    const size_t columns = rows->matrix.columns;
    LP_SCRATCH(scratch);
    float *low, *high;
    LP_NEW(ctx, &scratch, low, columns);
    LP_NEW(ctx, &scratch, high, columns);
    for (size_t i = 0; i < rows->count; i++)
        for (size_t j = 0; j < columns; j++) {
            const float value = lp_value(&rows->matrix, lp_rows_at(rows, i), j) - moments->mean[j];
            low[j] = value < low[j] ? value : low[j];
            high[j] = value > high[j] ? value : high[j];
        }
    for (size_t j = 0; j < columns; j++) {
        const float deviation =
            fmaxf((float)sqrt(moments->variance[j]), least_deviation * (high[j] - low[j]));
        factors[j] = isnormal(deviation) ? 1 / deviation : 0;
    }
    return LP_OK;
}

/* Sets each factor to its `standard` one times the share of the column's variance that is left
 * after a short walk over the graph that the factors give so far. */
static lp_status reweigh(lp_context *ctx, const lp_rows *sample, const float *centre,
                         const float *standard, float *factors) {
    LP_SCRATCH(scratch);
    lp_matrix x, walked;
    lp_graph graph;
    lp_moments before, after;
    LP_TRY(lp_rows_scale(ctx, &scratch, sample, centre, factors, &x));
    LP_TRY(lp_graph_build(ctx, &scratch, &x, &graph));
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
            factors[j] = standard[j] * fmaxf((float)share, least_weight);
        }
    return LP_OK;
}

static lp_status learn(lp_context *ctx, const lp_matrix *x, lp_shape shape,
                       const lp_options *options, lp_store *store) {
    LP_UNUSED(shape, options);
    const size_t columns = x->columns;
    const lp_rows rows = lp_all_rows(x);
    LP_SCRATCH(scratch);
    lp_rows sample;
    lp_moments moments;
    float *standard, *factors;
    LP_NEW(ctx, &scratch, standard, columns);
    LP_NEW(ctx, &scratch, factors, columns);
    LP_TRY(lp_rows_sample(ctx, &scratch, &rows,
                          lp_max(FEWEST_ROWS, lp_min(MOST_ROWS, MOST_VALUES / columns)), &sample));
    LP_TRY(lp_rows_moments(ctx, &scratch, &rows, &moments));
    LP_TRY(standardise(ctx, &sample, &moments, standard));
    memcpy(factors, standard, columns * sizeof *factors);
    for (size_t round = 0; round < rounds; round++)
        LP_TRY(reweigh(ctx, &sample, moments.mean, standard, factors));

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

const lp_feature_method lp_features_table = {
    {"table", "standard, with the columns that carry structure weighed up"},
    learn,
    lp_features_project};
