/* Image features: a description of each image's edges and curves, projected onto the pool's
 * principal components. docs/method.md has the reasons. */
#include "features/method.h"

#include "features/image/describer.h"
#include "features/pca.h"

#include <gsl/gsl_statistics_float.h>
#include <math.h>
#include <omp.h>

enum { SAMPLE = 5000, SURVEYED = 500, TILE = 3 * LP_PAD };

/* What is learned besides the projection. */
enum { GAIN, STROKES, CORE, SETTINGS };

/* Images are strokes if the median one has a plain background, and ink that is thin or small. */
static const float most_spill = 0.5F;
static const float solid_fill = 0.8F;
static const float small_extent = 0.19F;

/* Features are brought to about length 1, but for a core of this share of their mean squared
 * length, which would otherwise be scattered over the whole sphere. */
static const float core_share = 0.05F;
static const size_t stroke_components = 64;
static const size_t solid_components = 96;
static const double stroke_whitening = 0.2;
static const double solid_whitening = 0.34;

static lp_status describe_all(lp_context *ctx, lp_arena *arena, const lp_rows *rows, lp_shape shape,
                              const float *settings, lp_matrix *out, float *traits) {
    lp_describer describer;
    LP_TRY(lp_describer_new(ctx, arena, shape, settings[GAIN], settings[STROKES] > 0, &describer));
    LP_TRY(lp_matrix_new(ctx, arena, LP_FLOAT, rows->count, describer.size, out));
#pragma omp parallel for num_threads(ctx->threads) schedule(guided)
    for (size_t first = 0; first < rows->count; first += TILE) {
        const lp_rows tile = lp_rows_slice(rows, first, lp_min(TILE, rows->count - first));
        lp_describe(&describer, &tile, NULL, lp_float_row(out, first),
                    traits ? traits + first * LP_TRAITS : NULL);
    }
    return LP_OK;
}

static lp_status survey(lp_context *ctx, const lp_rows *rows, lp_shape shape, float *settings) {
    LP_SCRATCH(scratch);
    lp_rows sample;
    LP_TRY(lp_rows_sample(ctx, &scratch, rows, SURVEYED, &sample));
    float low = INFINITY, high = -INFINITY, traits[SURVEYED * LP_TRAITS], medians[LP_TRAITS];
    for (size_t i = 0; i < sample.count; i++)
        for (size_t j = 0; j < sample.matrix.columns; j++) {
            const float value = lp_value(&sample.matrix, lp_rows_at(&sample, i), j);
            low = value < low ? value : low;
            high = value > high ? value : high;
        }
    settings[GAIN] = isnormal(high - low) ? 1 / (high - low) : 1;
    settings[STROKES] = true;
    lp_matrix described;
    LP_TRY(describe_all(ctx, &scratch, &sample, shape, settings, &described, traits));
    for (size_t t = 0; t < LP_TRAITS; t++)
        medians[t] = (float)gsl_stats_float_median(traits + t, LP_TRAITS, sample.count);
    const bool strokes = medians[LP_SPILL] < most_spill &&
                         (medians[LP_FILL] < solid_fill || medians[LP_EXTENT] < small_extent);
    settings[STROKES] = strokes ? 1 : 0;
    return LP_OK;
}

lp_status lp_images_are_strokes(lp_context *ctx, const lp_data *pool, bool *strokes) {
    const lp_rows rows = lp_all_rows(&pool->values);
    float settings[SETTINGS] = {0};
    LP_TRY(survey(ctx, &rows, pool->shape, settings));
    *strokes = settings[STROKES] > 0;
    return LP_OK;
}

static lp_status learn(lp_context *ctx, const lp_feature_input *pool, const lp_options *options,
                       lp_store *store) {
    const lp_matrix *x = &pool->x;
    const lp_shape shape = pool->shape;
    LP_UNUSED(options);
    if (!shape.height)
        return LP_FAIL(ctx, LP_BAD_INPUT,
                       "image features need images; give a table's size with `shape`");
    LP_SCRATCH(scratch);
    const lp_rows rows = lp_all_rows(x);
    lp_rows sample;
    float settings[SETTINGS] = {0};
    lp_matrix described;
    LP_TRY(lp_progress(ctx, "learning features", 0));
    LP_TRY(survey(ctx, &rows, shape, settings));
    LP_TRY(lp_rows_sample(ctx, &scratch, &rows, SAMPLE, &sample));
    LP_TRY(describe_all(ctx, &scratch, &sample, shape, settings, &described, NULL));
    const bool strokes = settings[STROKES] > 0;
    const lp_rows all = lp_all_rows(&described);
    lp_projection projection;
    LP_TRY(
        lp_pca(ctx, &scratch, &all, strokes ? stroke_components : solid_components, &projection));
    lp_projection_whiten(&projection, strokes ? stroke_whitening : solid_whitening);
    settings[CORE] = core_share * lp_projection_variance(&projection);
    LP_TRY(lp_projection_save(ctx, &projection, store));
    return lp_store_put_floats(ctx, store, "image.settings", settings, SETTINGS);
}

static lp_status apply(lp_context *ctx, lp_arena *arena, const lp_store *store,
                       const lp_feature_input *input, lp_matrix *out) {
    const lp_matrix *x = &input->x;
    const lp_shape shape = input->shape;
    enum { SLAB = 256 * TILE };
    if (!shape.height)
        return lp_store_damaged(ctx, "input");
    LP_SCRATCH(scratch);
    const float *settings;
    lp_describer d;
    lp_projection projection;
    LP_TRY(lp_store_get_floats(ctx, store, "image.settings", SETTINGS, &settings));
    LP_TRY(lp_describer_new(ctx, &scratch, shape, settings[GAIN], settings[STROKES] > 0, &d));
    LP_TRY(lp_projection_load(ctx, store, d.size, &projection));
    const size_t room = TILE * (d.size + projection.weights.columns);
    float *spare;
    LP_NEW_GRID(ctx, &scratch, spare, (size_t)ctx->threads, room);
    LP_TRY(lp_matrix_new(ctx, arena, LP_FLOAT, x->rows, projection.outputs, out));
    const lp_rows rows = lp_all_rows(x);
    for (size_t slab = 0; slab < x->rows; slab += SLAB) {
        LP_TRY(lp_progress(ctx, "describing images", (double)slab / (double)x->rows));
#pragma omp parallel for num_threads(ctx->threads) schedule(dynamic) if (x->rows > TILE)
        for (size_t first = slab; first < lp_min(slab + SLAB, x->rows); first += TILE) {
            const lp_rows tile = lp_rows_slice(&rows, first, lp_min(TILE, x->rows - first));
            float *described = spare + (size_t)omp_get_thread_num() * room;
            lp_describe(&d, &tile, projection.centre, described, NULL);
            lp_project_centred(d.kernels, &projection,
                               &(lp_matrix){LP_FLOAT, tile.count, d.size, described},
                               described + TILE * d.size, lp_float_row(out, first));
            for (size_t i = 0; i < tile.count; i++)
                lp_normalise(lp_float_row(out, first + i), out->columns, settings[CORE]);
        }
    }
    return LP_OK;
}

static bool suits(const lp_data *pool, const lp_options *options) {
    LP_UNUSED(options);
    return lp_data_is_images(pool);
}

const lp_feature_method lp_features_image = {
    .choice = {"image", "an image's edges and curves, pooled over a grid"},
    .suits = suits,
    .own_graph = true,
    .learn = learn,
    .apply = apply};
