/* Features for rows whose columns are all of one kind, such as a network's activations or counts of
 * words: there the direction tells, and no column does alone. */
#include "features/method.h"

#include "base/random.h"
#include "dataset/columns.h"
#include "features/pca.h"

#include "kernels/algebra.h"

#include <gsl/gsl_statistics_float.h>
#include <math.h>

enum { LEAST_COLUMNS = 128, SAMPLE = 5000, SLAB = 2048 };

static const lp_sphere sphere = {.name = "vectors", .columns = 96, .length = 1, .whitening = 0.15};

/* At length 1. `rarities` is NULL if the pool has negative values. Otherwise these are amounts: a
 * root keeps a few large ones in check, and a column counts for more the fewer rows have any. */
static lp_status load(lp_context *ctx, lp_arena *arena, const lp_rows *rows, const float *rarities,
                      lp_matrix *x) {
    LP_TRY(lp_rows_to_floats(ctx, arena, rows, NULL, x));
#pragma omp parallel for num_threads(ctx->threads) if (x->rows > 256)
    for (size_t row = 0; row < x->rows; row++) {
        float *values = lp_float_row(x, row);
        for (size_t j = 0; rarities && j < x->columns; j++)
            values[j] = rarities[j] * sqrtf(values[j] > 0 ? values[j] : 0);
        lp_normalise(values, x->columns, 0);
    }
    return LP_OK;
}

static lp_status find_rarities(lp_context *ctx, lp_arena *arena, const lp_rows *rows,
                               float **rarities) {
    const size_t columns = rows->matrix.columns;
    float *counts;
    bool negative = false;
    LP_NEW(ctx, arena, counts, columns);
    for (size_t i = 0; !negative && i < rows->count; i++)
        for (size_t j = 0; j < columns; j++) {
            const float value = lp_value(&rows->matrix, lp_rows_at(rows, i), j);
            negative |= value < 0;
            counts[j] += value > 0 ? 1.0F : 0.0F;
        }
    for (size_t j = 0; j < columns; j++)
        counts[j] = 1 + logf((float)(rows->count + 1) / (counts[j] + 1));
    *rarities = negative ? NULL : counts;
    return LP_OK;
}

static lp_status learn(lp_context *ctx, const lp_feature_input *pool, const lp_options *options,
                       lp_store *store) {
    LP_UNUSED(options);
    LP_SCRATCH(scratch);
    const lp_rows rows = lp_all_rows(&pool->x);
    lp_rows sample;
    float *rarities;
    lp_matrix x;
    LP_TRY(lp_rows_sample(ctx, &scratch, &rows, SAMPLE, &sample));
    LP_TRY(find_rarities(ctx, &scratch, &sample, &rarities));
    if (rarities)
        LP_TRY(lp_store_put_floats(ctx, store, "vectors.rarities", rarities, pool->x.columns));
    LP_TRY(load(ctx, &scratch, &sample, rarities, &x));
    return lp_sphere_learn(ctx, &sphere, &x, store);
}

static lp_status apply(lp_context *ctx, lp_arena *arena, const lp_store *store,
                       const lp_feature_input *input, lp_matrix *out) {
    const lp_rows rows = lp_all_rows(&input->x);
    const float *rarities = NULL;
    if (lp_store_find(store, "vectors.rarities"))
        LP_TRY(lp_store_get_floats(ctx, store, "vectors.rarities", input->x.columns, &rarities));
    LP_TRY(lp_matrix_new(ctx, arena, LP_FLOAT, rows.count, sphere.columns, out));
    for (size_t first = 0; first < rows.count; first += SLAB) {
        LP_SCRATCH(scratch);
        const lp_rows slab = lp_rows_slice(&rows, first, lp_min(SLAB, rows.count - first));
        const lp_matrix part = lp_matrix_slice(out, first, slab.count);
        lp_matrix x;
        LP_TRY(load(ctx, &scratch, &slab, rarities, &x));
        LP_TRY(lp_sphere_apply(ctx, &sphere, store, &x, &part));
    }
    return LP_OK;
}

static bool suits(const lp_data *pool, const lp_options *options) {
    LP_UNUSED(options);
    return !lp_data_is_images(pool) && lp_data_is_plain(pool) &&
           pool->values.columns >= LEAST_COLUMNS;
}

/* Embeddings have columns of about one spread, and most of them correlate with the others. Where
 * only a few columns carry structure, most do so no more than by chance. */
lp_status lp_vectors_lead(lp_context *ctx, const lp_data *pool, bool *lead) {
    enum { ROWS = 1000, COLUMNS = 64, MOST_VARIANCE_RATIO = 10, LEAST_TIMES_CHANCE = 2 };
    *lead = suits(pool, NULL);
    if (!*lead || pool->edges.at)
        return LP_OK;
    LP_SCRATCH(scratch);
    const lp_rows all = lp_all_rows(&pool->values);
    lp_rows sample;
    lp_matrix x, products;
    int32_t columns[COLUMNS];
    float variances[COLUMNS], shared[COLUMNS];
    lp_random random = lp_random_seeded(LP_DATA_SEED);
    lp_draw_evenly(&random, pool->values.columns, COLUMNS, columns);
    LP_TRY(lp_rows_sample(ctx, &scratch, &all, ROWS, &sample));
    LP_TRY(lp_matrix_new(ctx, &scratch, LP_FLOAT, COLUMNS, sample.count, &x));
    LP_TRY(lp_matrix_new(ctx, &scratch, LP_FLOAT, COLUMNS, COLUMNS, &products));
    for (size_t j = 0; j < COLUMNS; j++) {
        float *values = lp_float_row(&x, j);
        for (size_t i = 0; i < sample.count; i++)
            values[i] = lp_value(&sample.matrix, lp_rows_at(&sample, i), (size_t)columns[j]);
        const float mean = (float)gsl_stats_float_mean(values, 1, sample.count);
        for (size_t i = 0; i < sample.count; i++)
            values[i] -= mean;
        variances[j] = lp_squared_norm(values, sample.count);
        lp_normalise(values, sample.count, 0);
    }
    lp_multiply(ctx, LP_A_BT, &x, &x, &products);
    for (size_t j = 0; j < COLUMNS; j++)
        shared[j] = (lp_squared_norm(lp_float_row(&products, j), COLUMNS) - 1) / (COLUMNS - 1);
    const float low = gsl_stats_float_select(variances, 1, COLUMNS, COLUMNS / 4);
    const float high = gsl_stats_float_select(variances, 1, COLUMNS, COLUMNS - COLUMNS / 4);
    *lead = high < MOST_VARIANCE_RATIO * low &&
            gsl_stats_float_median(shared, 1, COLUMNS) * (double)sample.count > LEAST_TIMES_CHANCE;
    return LP_OK;
}

const lp_feature_method lp_features_vectors = {
    .choice = {"vectors", "each row's direction, as suits embeddings and counts"},
    .suits = suits,
    .averages = true,
    .learn = learn,
    .apply = apply};
