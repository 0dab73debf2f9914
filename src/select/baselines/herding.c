#include "select/baselines/herding.h"

#include "neighbours/nearest.h"
#include "neighbours/pairs.h"

#include <math.h>

enum { SAMPLE = 5000 };

lp_status lp_herding_sample(lp_context *ctx, lp_arena *arena, const lp_query *query, lp_matrix *x) {
    lp_rows rows = lp_all_rows(&query->work->prepared->features), sample;
    LP_TRY(lp_rows_sample(ctx, arena, &rows, SAMPLE, &sample));
    return lp_rows_to_floats(ctx, arena, &sample, NULL, x);
}

/* Rows without a question, in a random order that also breaks ties. */
static lp_status draw_candidates(lp_context *ctx, lp_arena *arena, const lp_query *query,
                                 lp_rows *rows) {
    const lp_matrix *x = &query->work->prepared->features;
    lp_random random = lp_random_seeded(ctx->seed);
    int32_t *order;
    LP_TRY(lp_random_order(ctx, arena, &random, x->rows, &order));
    *rows = (lp_rows){.matrix = *x, .index = order};
    for (size_t i = 0; i < x->rows && rows->count < lp_max(SAMPLE, query->wanted); i++)
        if (!query->is_asked[order[i]])
            order[rows->count++] = order[i];
    return LP_OK;
}

/* Each row's squared distance to the nearest question so far. */
static lp_status measure_to_asked(lp_context *ctx, const lp_query *query, const lp_rows *rows,
                                  size_t padded, float *squared) {
    LP_SCRATCH(scratch);
    const lp_rows asked = {
        .matrix = rows->matrix, .index = query->asked, .count = query->asked_count};
    lp_neighbours nearest = {0};
    if (asked.count)
        LP_TRY(lp_neighbours_exact(ctx, &scratch, rows, &asked, 1, &nearest));
    for (size_t i = 0; i < padded; i++)
        squared[i] = i < nearest.rows ? nearest.squared[i] : INFINITY;
    return LP_OK;
}

static float gain(const lp_matrix *similar, size_t row, const float *covered) {
    const float *own = lp_float_row(similar, row);
    float sums[LP_PAD] = {0}, sum = 0;
    for (size_t i = 0; i < similar->columns; i += LP_PAD)
#pragma omp simd
        for (size_t j = 0; j < LP_PAD; j++) {
            const float more = own[i + j] - covered[i + j];
            sums[j] += more > 0 ? more : 0;
        }
    for (size_t j = 0; j < LP_PAD; j++)
        sum += sums[j];
    return sum;
}

/* Gains only fall, so one that is still the largest when it is found anew is the largest of all. */
static size_t find_best(const lp_matrix *similar, const float *covered, float *gains) {
    for (;;) {
        const size_t best = lp_largest(gains, similar->rows);
        const float now = gain(similar, best, covered);
        if (now >= gains[best])
            return best;
        gains[best] = now;
        /* The nearest rivals are found anew together, to spare searches. */
        for (size_t i = 0; i < similar->rows; i++)
            if (gains[i] > now && i % LP_PAD == best % LP_PAD)
                gains[i] = gain(similar, i, covered);
    }
}

lp_status lp_herd(lp_context *ctx, const lp_query *query, lp_similarity similarity,
                  lp_selection *selection) {
    const lp_kernels *kernels = lp_kernels_pick();
    LP_SCRATCH(scratch);
    lp_rows rows;
    LP_TRY(draw_candidates(ctx, &scratch, query, &rows));
    if (rows.count == query->wanted) {
        for (size_t i = 0; i < rows.count; i++)
            selection->rows[selection->count++] = rows.index[i];
        return LP_OK;
    }
    lp_matrix similar;
    float *covered, *gains;
    LP_TRY(lp_pairs_matrix(ctx, &scratch, &rows, false, &similar));
    LP_NEW(ctx, &scratch, covered, similar.columns);
    LP_NEW(ctx, &scratch, gains, rows.count);
    LP_TRY(measure_to_asked(ctx, query, &rows, similar.columns, covered));
    similarity.apply(kernels, similarity.parameter, covered, similar.columns);
#pragma omp parallel for num_threads(ctx->threads) if (rows.count > 512)
    for (size_t i = 0; i < rows.count; i++) {
        similarity.apply(kernels, similarity.parameter, lp_float_row(&similar, i), similar.columns);
        gains[i] = gain(&similar, i, covered);
    }
    while (selection->count < query->wanted) {
        LP_TRY(lp_progress(ctx, "selecting", (double)selection->count / (double)query->wanted));
        const size_t best = find_best(&similar, covered, gains);
        for (size_t i = 0; i < rows.count; i++)
            covered[i] = fmaxf(covered[i], lp_float_row(&similar, best)[i]);
        gains[best] = -1;
        selection->rows[selection->count++] = rows.index[best];
    }
    return LP_OK;
}
