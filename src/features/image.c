/* Image features: each image is straightened, its edges and curves are pooled over a grid, and the
 * result is projected onto the pool's principal components. docs/method.md has the reasons. */
#include "features/features.h"

#include "features/pca.h"

#include <math.h>
#include <omp.h>

enum { CANVAS = 28, SAMPLE = 5000, COMPONENTS = 80, TILE = 3 * LP_PAD };

/* What is learned besides the projection. */
enum { BACKGROUND, GAIN, STRAIGHTEN, CONTRAST, CURVE_WEIGHT, SETTINGS };

typedef struct describer {
    const lp_kernels *kernels;
    lp_shape shape;
    const float *settings;
    lp_strokes strokes;
    size_t edge_count, count;
    float *room; /* `room_size` for each thread. */
    size_t room_size;
} describer;

/* Gaussian weights with a deviation of half a cell, cut off where they no longer matter. */
static lp_status weigh_cells(lp_context *ctx, lp_arena *arena, size_t cells, size_t pixels,
                             const float **table) {
    float *weights;
    LP_NEW_GRID(ctx, arena, weights, cells, pixels);
    *table = weights;
    for (size_t cell = 0; cell < cells; cell++, weights += pixels) {
        float total = 0;
        for (size_t i = 0; i < pixels; i++) {
            const float gap =
                2 * (((float)i + 0.5F) * (float)cells / (float)pixels - (float)cell - 0.5F);
            total += weights[i] = fabsf(gap) < 2.8F ? expf(-gap * gap / 2) : 0;
        }
        for (size_t i = 0; i < pixels; i++)
            weights[i] /= total;
    }
    return LP_OK;
}

static lp_status lay_grid(lp_context *ctx, lp_arena *arena, const lp_strokes *strokes, size_t cells,
                          lp_pooling *grid) {
    grid->down = lp_min(cells, lp_ceil_div(strokes->canvas_height, 2));
    grid->across = lp_min(cells, lp_ceil_div(strokes->canvas_width, 2));
    LP_TRY(weigh_cells(ctx, arena, grid->down, strokes->canvas_height, &grid->vertical));
    return weigh_cells(ctx, arena, grid->across, strokes->canvas_width, &grid->horizontal);
}

static lp_status describer_new(lp_context *ctx, lp_arena *arena, lp_shape shape,
                               const float *settings, describer *d) {
    *d = (describer){lp_kernels_pick(), shape, settings};
    lp_strokes *s = &d->strokes;
    *s = (lp_strokes){shape.height,
                      shape.width,
                      lp_min(shape.height, CANVAS),
                      lp_min(shape.width, CANVAS),
                      settings[STRAIGHTEN],
                      settings[CONTRAST]};
    LP_TRY(lay_grid(ctx, arena, s, 7, &s->edges));
    LP_TRY(lay_grid(ctx, arena, s, 5, &s->curves));
    d->edge_count = s->edges.down * s->edges.across * LP_STROKE_CHANNELS;
    d->count = d->edge_count + s->curves.down * s->curves.across * LP_STROKE_CHANNELS;
    const size_t pixels = shape.height * shape.width;
    d->room_size = lp_strokes_room(s) + LP_PAD * (pixels + d->count) +
                   lp_round_up(pixels * shape.channels, LP_PAD);
    LP_NEW_GRID(ctx, arena, d->room, (size_t)ctx->threads, d->room_size);
    return LP_OK;
}

/* Writes a line of `d->count` values for each of the rows, less `centre` if there is one. */
static void describe(const describer *d, const lp_rows *rows, const float *centre, float *out) {
    const size_t pixels = d->shape.height * d->shape.width, channels = d->shape.channels;
    float *room = d->room + (size_t)omp_get_thread_num() * d->room_size;
    float *images = room + lp_strokes_room(&d->strokes), *described = images + LP_PAD * pixels;
    float *spare = described + LP_PAD * d->count;
    const float background = d->settings[BACKGROUND], gain = d->settings[GAIN];
    for (size_t first = 0; first < rows->count; first += LP_PAD) {
        const size_t count = lp_min(LP_PAD, rows->count - first);
        for (size_t i = 0; i < count; i++) {
            const float *row =
                lp_row_floats(d->kernels, &rows->matrix, lp_rows_at(rows, first + i), spare);
            for (size_t at = 0; at < pixels; at++) {
                float sum = row[at * channels];
                for (size_t c = 1; c < channels; c++)
                    sum += row[at * channels + c];
                images[at * LP_PAD + i] = (sum - background) * gain;
            }
        }
        d->kernels->describe(&d->strokes, images, room, described);
        for (size_t i = 0; i < count; i++)
            for (size_t j = 0; j < d->count; j++)
                out[(first + i) * d->count + j] =
                    described[j * LP_PAD + i] *
                        (j < d->edge_count ? 1 : d->settings[CURVE_WEIGHT]) -
                    (centre ? centre[j] : 0);
    }
}

static void measure_pool(const lp_rows *sample, lp_shape shape, float *settings) {
    float low = INFINITY, high = -INFINITY;
    double ink = 0, squares = 0;
    for (size_t i = 0; i < sample->count; i += 10)
        for (size_t j = 0; j < sample->matrix.columns; j++) {
            const float value = lp_value(&sample->matrix, lp_rows_at(sample, i), j);
            low = fminf(low, value);
            high = fmaxf(high, value);
            ink += value;
            squares++;
        }
    const bool strokes = (ink / squares - low) < 0.27 * (high - low);
    settings[BACKGROUND] = low * (float)shape.channels;
    settings[GAIN] = high > low ? 1 / ((high - low) * (float)shape.channels) : 1;
    settings[STRAIGHTEN] = strokes && shape.height > 12;
    settings[CONTRAST] = !strokes && shape.height > 12;
    settings[CURVE_WEIGHT] = settings[CONTRAST] > 0 ? 1 : 0.3F;
}

static lp_status learn(lp_context *ctx, const lp_matrix *x, lp_shape shape,
                       const lp_options *options, lp_store *store) {
    LP_UNUSED(options);
    if (!shape.height)
        return LP_FAIL(ctx, LP_BAD_INPUT,
                       "image features need images; give a table's size with --shape");
    LP_SCRATCH(scratch);
    const lp_rows rows = lp_all_rows(x);
    lp_rows sample;
    float settings[SETTINGS];
    describer d;
    lp_matrix described;
    LP_TRY(lp_rows_sample(ctx, &scratch, &rows, SAMPLE, &sample));
    measure_pool(&sample, shape, settings);
    LP_TRY(describer_new(ctx, &scratch, shape, settings, &d));
    LP_TRY(lp_matrix_new(ctx, &scratch, LP_FLOAT, sample.count, d.count, &described));
#pragma omp parallel for num_threads(ctx->threads) schedule(guided)
    for (size_t first = 0; first < sample.count; first += TILE) {
        const lp_rows tile = lp_rows_slice(&sample, first, lp_min(TILE, sample.count - first));
        describe(&d, &tile, NULL, lp_float_row(&described, first));
    }
    const lp_rows all = lp_all_rows(&described);
    lp_projection projection;
    LP_TRY(lp_pca(ctx, &scratch, &all, COMPONENTS, &projection));
    lp_projection_whiten(&projection, 0.25);
    LP_TRY(lp_projection_save(ctx, &projection, store));
    return lp_store_put_floats(ctx, store, "image.settings", settings, SETTINGS);
}

static lp_status apply(lp_context *ctx, lp_arena *arena, const lp_store *store, const lp_matrix *x,
                       lp_shape shape, lp_matrix *out) {
    if (!shape.height)
        return lp_store_damaged(ctx, "input");
    LP_SCRATCH(scratch);
    const float *settings;
    describer d;
    lp_projection projection;
    LP_TRY(lp_store_get_floats(ctx, store, "image.settings", SETTINGS, &settings));
    LP_TRY(describer_new(ctx, &scratch, shape, settings, &d));
    LP_TRY(lp_projection_load(ctx, store, d.count, &projection));
    const size_t room = TILE * (d.count + projection.weights.columns);
    float *spare;
    LP_NEW_GRID(ctx, &scratch, spare, (size_t)ctx->threads, room);
    LP_TRY(lp_matrix_new(ctx, arena, LP_FLOAT, x->rows, projection.outputs, out));
    const lp_rows rows = lp_all_rows(x);
#pragma omp parallel for num_threads(ctx->threads) schedule(guided) if (x->rows > TILE)
    for (size_t first = 0; first < x->rows; first += TILE) {
        const lp_rows tile = lp_rows_slice(&rows, first, lp_min(TILE, x->rows - first));
        float *described = spare + (size_t)omp_get_thread_num() * room;
        describe(&d, &tile, projection.centre, described);
        lp_project_centred(d.kernels, &projection,
                           &(lp_matrix){LP_FLOAT, tile.count, d.count, described},
                           described + TILE * d.count, lp_float_row(out, first));
        for (size_t i = 0; i < tile.count; i++)
            lp_make_unit(lp_float_row(out, first + i), out->columns);
    }
    return LP_OK;
}

const lp_feature_method lp_features_image = {
    {"image", "pooled edges and curves of the straightened image"}, learn, apply};
