/* ProbCover (Yehuda, Dekel, Hacohen and Weinshall, 2022): greedy coverage by balls. Their radius is
 * the largest at which 95% of the balls hold one KMeans cluster only. The paper takes a cluster for
 * each true class; as their number is not known here, there are ten, or as many as the answers
 * name.
 */
#include "select/baselines/herding.h"

#include "neighbours/nearest.h"

#include <gsl/gsl_statistics_float.h>
#include <math.h>

enum { LEAST_CLUSTERS = 10, IMPURE_ONE_IN = 20 };

/* The radius is some pair's distance, which must lie outside however it is rounded. */
static const float inside = 0.9999F;

static void mark_balls(const lp_kernels *kernels, float squared_radius, float *values,
                       size_t count) {
    LP_UNUSED(kernels);
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        values[i] = values[i] <= squared_radius ? 1.0F : 0.0F;
}

/* Appends each member's squared distance to the nearest row of another cluster. */
static lp_status measure_gaps(lp_context *ctx, const lp_matrix *x, const int32_t *cluster_of,
                              int32_t cluster, float *gaps, size_t *count) {
    LP_SCRATCH(scratch);
    int32_t *index;
    size_t members = 0, others = 0;
    LP_NEW(ctx, &scratch, index, x->rows);
    for (size_t row = 0; row < x->rows; row++)
        index[cluster_of[row] == cluster ? members++ : x->rows - ++others] = (int32_t)row;
    if (!members || !others)
        return LP_OK;
    lp_neighbours nearest;
    LP_TRY(lp_neighbours_exact(
        ctx, &scratch, &(lp_rows){.matrix = *x, .index = index, .count = members},
        &(lp_rows){.matrix = *x, .index = index + members, .count = others}, 1, &nearest));
    for (size_t i = 0; i < members; i++)
        gaps[(*count)++] = fmaxf(nearest.squared[i], 0);
    return LP_OK;
}

static lp_status find_radius(lp_context *ctx, const lp_query *query, float *squared_radius) {
    LP_SCRATCH(scratch);
    lp_classes named = {.exact = query->data->classes.exact};
    for (size_t i = 0; i < query->answers->count; i++)
        LP_TRY(lp_classes_add(ctx, &scratch, &named, query->answers->at[i].label, &(int32_t){0}));
    lp_matrix x;
    lp_clusters clusters;
    float *gaps;
    size_t count = 0;
    LP_TRY(lp_herding_sample(ctx, &scratch, query, &x));
    const lp_kmeans_options kmeans =
        lp_kmeans_defaults(lp_min(lp_max(named.names.count, LEAST_CLUSTERS), x.rows));
    lp_context inner = lp_context_inner(ctx, ctx->seed);
    LP_TRY(lp_context_adopt(ctx, &inner, lp_kmeans(&inner, &scratch, &x, &kmeans, &clusters)));
    LP_NEW(ctx, &scratch, gaps, x.rows);
    for (size_t c = 0; c < clusters.centres.rows; c++)
        LP_TRY(measure_gaps(ctx, &x, clusters.of_row, (int32_t)c, gaps, &count));
    *squared_radius =
        count ? inside * gsl_stats_float_select(gaps, 1, count, count / IMPURE_ONE_IN) : 0;
    return LP_OK;
}

static lp_status choose(lp_context *ctx, const lp_query *query, lp_selection *selection) {
    lp_similarity balls = {.apply = mark_balls};
    LP_TRY(find_radius(ctx, query, &balls.parameter));
    return lp_herd(ctx, query, balls, selection);
}

const lp_selector lp_selector_probcover = {
    .choice = {"probcover", "ProbCover: the rows whose balls hold the most uncovered rows"},
    .choose = choose};
