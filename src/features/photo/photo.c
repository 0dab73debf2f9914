/* Features for photographs: their texture, its layout, and their colours, side by side. No one of
 * them suits all subjects, so the committee also sees each alone. */
#include "features/method.h"

#include "dataset/framing.h"
#include "features/photo/filters.h"
#include "image/resample.h"

#include "kernels/rows.h"

#include <gsl/gsl_statistics_float.h>
#include <omp.h>
#include <string.h>

enum {
    SIDE = 64, /* Larger pictures are brought to this. */
    LEAST_IN_COLOUR = 24,
    LEAST_IN_GREY = 48,
    SAMPLE = 1000,
    SLAB = 512,
    BINS = 6, /* Along each of a colour's three levels. */
    COLOUR_SIZE = BINS * BINS * BINS
};

enum { TEXTURE, LAYOUT, COLOUR, PARTS, COLUMNS = 128 };

static const size_t sizes[PARTS] = {LP_TEXTURE_SIZE, LP_LAYOUT_SIZE, COLOUR_SIZE};
static const lp_sphere parts[PARTS + 1] = {
    [TEXTURE] = {.name = "texture", .first = 0, .columns = 48, .length = 0.65F, .whitening = 0.25},
    [LAYOUT] = {.name = "layout", .first = 48, .columns = 48, .length = 0.55F, .whitening = 0.25},
    [COLOUR] = {.name = "colour", .first = 96, .columns = 32, .length = 0.5F, .whitening = 0.25}};

/* Where the pixels come from. Models hold these floats in this order. */
typedef struct source {
    float from_files; /* 1 if the rows' own values are too few. */
    lp_framing framing;
} source;

enum { SOURCE_FLOATS = sizeof(source) / sizeof(float) };

typedef struct job {
    const lp_data *data;
    source source;
    lp_shape shape; /* At which pictures are described. */
    lp_matrix filters;
} job;

/* Whether most of the pictures have no side below this. */
static bool most_reach(const lp_data *data, size_t side) {
    size_t count = 0;
    for (size_t row = 0; row < data->values.rows; row++) {
        const lp_shape size = data->album.pictures ? data->album.pictures[row].size : data->shape;
        count += lp_min(size.height, size.width) >= side;
    }
    return 2 * count > data->values.rows;
}

static lp_shape choose_shape(const source *s, lp_shape own) {
    const size_t shorter = lp_min(own.height, own.width), longer = lp_max(own.height, own.width);
    return s->from_files > 0 || longer > SIDE || shorter < LP_PATCH * LP_CELLS
               ? (lp_shape){SIDE, SIDE, own.channels}
               : own;
}

static lp_status load_picture(lp_context *ctx, const job *j, size_t row, uint8_t *levels) {
    const lp_data *data = j->data;
    LP_SCRATCH(scratch);
    lp_image image = {.shape = data->shape};
    if (j->source.from_files > 0) {
        LP_TRY(lp_album_image(ctx, &scratch, &data->album, row, SIDE, &image));
        if (j->shape.channels == 1)
            lp_image_make_grey(&image);
        return lp_place(ctx, &data->album.treatment.placing, &image, j->shape, levels);
    }
    if (memcmp(&image.shape, &j->shape, sizeof j->shape) == 0) {
        lp_framing_levels(&j->source.framing, data, row, levels);
        return LP_OK;
    }
    LP_NEW(ctx, &scratch, image.pixels, data->values.columns);
    lp_framing_levels(&j->source.framing, data, row, image.pixels);
    return lp_resize(ctx, &image, j->shape, levels);
}

static lp_status load_pictures(lp_context *ctx, lp_arena *arena, const job *j, const lp_rows *rows,
                               lp_matrix *pictures) {
    const lp_shape shape = j->shape;
    LP_TRY(lp_matrix_new(ctx, arena, LP_BYTE, rows->count,
                         shape.height * shape.width * shape.channels, pictures));
    struct worker {
        lp_context ctx;
        lp_status status;
    } * workers;
    LP_NEW(ctx, arena, workers, (size_t)ctx->threads);
    for (int t = 0; t < ctx->threads; t++)
        workers[t].ctx = lp_context_inner(ctx, 0);
#pragma omp parallel for num_threads(ctx->threads) schedule(dynamic, 8)
    for (size_t i = 0; i < rows->count; i++) {
        struct worker *w = &workers[omp_get_thread_num()];
        if (w->status == LP_OK)
            w->status = load_picture(&w->ctx, j, lp_rows_at(rows, i), lp_row(pictures, i));
    }
    for (int t = 0; t < ctx->threads; t++)
        LP_TRY(lp_context_adopt(ctx, &workers[t].ctx, workers[t].status));
    return LP_OK;
}

/* The roots of the shares of the pixels in each bin. Grey has finer ones, of which it fills few. */
static void count_colours(const lp_image *image, float *shares) {
    enum { GREY_BINS = 16, LEVELS = LP_WHITE + 1 };
    const size_t pixels = image->shape.height * image->shape.width;
    uint32_t counts[COLOUR_SIZE] = {0};
    for (size_t at = 0; at < pixels; at++) {
        const uint8_t *p = image->pixels + at * image->shape.channels;
        counts[image->shape.channels == 1
                   ? p[0] * GREY_BINS / LEVELS
                   : (p[0] * BINS / LEVELS * BINS + p[1] * BINS / LEVELS) * BINS +
                         p[2] * BINS / LEVELS]++;
    }
    for (size_t bin = 0; bin < COLOUR_SIZE; bin++)
        shares[bin] = sqrtf((float)counts[bin] / (float)pixels);
}

static lp_status describe(lp_context *ctx, lp_arena *arena, const job *j, const lp_matrix *pictures,
                          lp_matrix described[PARTS]) {
    const lp_kernels *kernels = lp_kernels_pick();
    const size_t room = lp_round_up(lp_filters_room(j->shape), LP_PAD);
    float *rooms;
    LP_NEW_GRID(ctx, arena, rooms, (size_t)ctx->threads, room);
    for (size_t p = 0; p < PARTS; p++)
        LP_TRY(lp_matrix_new(ctx, arena, LP_FLOAT, pictures->rows, sizes[p], &described[p]));
#pragma omp parallel for num_threads(ctx->threads) schedule(dynamic, 8)
    for (size_t i = 0; i < pictures->rows; i++) {
        const lp_image image = {.shape = j->shape, .pixels = lp_row(pictures, i)};
        lp_filters_describe(
            kernels, &j->filters, &image, rooms + (size_t)omp_get_thread_num() * room,
            lp_float_row(&described[TEXTURE], i), lp_float_row(&described[LAYOUT], i));
        count_colours(&image, lp_float_row(&described[COLOUR], i));
    }
    return LP_OK;
}

static bool can_describe(lp_shape shape) {
    return shape.channels == 1 || shape.channels == 3;
}

static lp_status learn(lp_context *ctx, const lp_feature_input *pool, const lp_options *options,
                       lp_store *store) {
    LP_UNUSED(options);
    const lp_data *data = pool->data;
    if (!can_describe(pool->shape))
        return LP_FAIL(ctx, LP_BAD_INPUT, "photo features need images of one or three channels");
    const size_t own = lp_max(pool->shape.height, pool->shape.width);
    const bool from_files = data->album.pictures && own < SIDE && most_reach(data, own + 1);
    job j = {.data = data, .source.from_files = from_files ? 1.0F : 0.0F};
    j.shape = choose_shape(&j.source, pool->shape);
    LP_SCRATCH(scratch);
    const lp_rows rows = lp_all_rows(&pool->x);
    lp_rows sample;
    lp_matrix pictures, described[PARTS];
    LP_TRY(lp_progress(ctx, "learning textures", 0));
    LP_TRY(lp_framing_learn(ctx, data, &j.source.framing));
    LP_TRY(lp_rows_sample(ctx, &scratch, &rows, SAMPLE, &sample));
    LP_TRY(load_pictures(ctx, &scratch, &j, &sample, &pictures));
    LP_TRY(lp_filters_learn(ctx, &scratch, &pictures, j.shape, &j.filters));
    LP_TRY(describe(ctx, &scratch, &j, &pictures, described));
    for (size_t p = 0; p < PARTS; p++)
        LP_TRY(lp_sphere_learn(ctx, &parts[p], &described[p], store));
    LP_TRY(lp_store_put(ctx, store, "photo.filters", &j.filters));
    return lp_store_put(ctx, store, "photo.source",
                        &(lp_matrix){LP_FLOAT, 1, SOURCE_FLOATS, &j.source});
}

static lp_status load_job(lp_context *ctx, const lp_store *store, const lp_feature_input *input,
                          job *j) {
    const float *floats;
    *j = (job){.data = input->data};
    LP_TRY(lp_store_get_floats(ctx, store, "photo.source", SOURCE_FLOATS, &floats));
    memcpy(&j->source, floats, sizeof j->source);
    if (!can_describe(input->shape) || !lp_framing_is_valid(&j->source.framing))
        return lp_store_damaged(ctx, "photo.source");
    if (j->source.from_files > 0 && !j->data->album.pictures)
        return LP_FAIL(ctx, LP_BAD_INPUT,
                       "%s: the model reads picture files at %d pixels a side; give those, and not "
                       "an array",
                       j->data->source, SIDE);
    j->shape = choose_shape(&j->source, input->shape);
    return lp_store_get(ctx, store, "photo.filters", LP_FLOAT, lp_patch_size(j->shape.channels),
                        LP_FILTERS, &j->filters);
}

static lp_status apply(lp_context *ctx, lp_arena *arena, const lp_store *store,
                       const lp_feature_input *input, lp_matrix *out) {
    const size_t rows = input->x.rows;
    job j;
    LP_TRY(load_job(ctx, store, input, &j));
    LP_TRY(lp_matrix_new(ctx, arena, LP_FLOAT, rows, COLUMNS, out));
    for (size_t first = 0; first < rows; first += SLAB) {
        LP_SCRATCH(scratch);
        const lp_matrix slab = lp_matrix_slice(out, first, lp_min(SLAB, rows - first));
        int32_t index[SLAB];
        lp_matrix pictures, described[PARTS];
        for (size_t i = 0; i < slab.rows; i++)
            index[i] = (int32_t)(input->first + first + i);
        LP_TRY(lp_progress(ctx, "describing textures", (double)first / (double)rows));
        LP_TRY(load_pictures(ctx, &scratch, &j, &(lp_rows){.index = index, .count = slab.rows},
                             &pictures));
        LP_TRY(describe(ctx, &scratch, &j, &pictures, described));
        for (size_t p = 0; p < PARTS; p++) {
            lp_sphere part = parts[p];
            if (p == COLOUR && j.shape.channels == 1) /* Grey levels tell more of the lighting. */
                part.length /= 2;
            LP_TRY(lp_sphere_apply(ctx, &part, store, &described[p], &slab));
        }
    }
    return LP_OK;
}

static bool suits(const lp_data *pool, const lp_options *options) {
    LP_UNUSED(options);
    return can_describe(pool->shape) &&
           most_reach(pool, pool->shape.channels == 3 ? LEAST_IN_COLOUR : LEAST_IN_GREY);
}

static lp_status confirm(lp_context *ctx, const lp_data *pool, bool *taken) {
    bool strokes;
    LP_TRY(lp_images_are_strokes(ctx, pool, &strokes));
    *taken = !strokes;
    return LP_OK;
}

/* Subjects that lie alike in their frames, as faces and catalogue pictures do, are best compared by
 * their edges, place by place. Their mean picture then keeps much of a picture's contrast. */
static lp_status are_aligned(lp_context *ctx, const lp_data *pool, bool *aligned) {
    static const double least_share = 0.15;
    const size_t channels = pool->shape.channels, columns = pool->values.columns;
    LP_SCRATCH(scratch);
    const lp_rows rows = lp_all_rows(&pool->values);
    lp_rows sample;
    lp_moments moments;
    LP_TRY(lp_rows_sample(ctx, &scratch, &rows, SAMPLE, &sample));
    LP_TRY(lp_rows_moments(ctx, &scratch, &sample, &moments));
    double kept = 0;
    for (size_t c = 0; c < channels; c++)
        kept += gsl_stats_float_tss(moments.mean + c, channels, columns / channels);
    *aligned = kept > least_share * (kept + lp_total_variance(&moments, columns));
    return LP_OK;
}

const lp_feature_method lp_features_photo = {
    .choice = {"photo", "a photograph's texture, layout and colours"},
    .suits = suits,
    .confirm = confirm,
    .yields = are_aligned,
    .averages = true,
    .own_graph = true,
    .parts = parts,
    .learn = learn,
    .apply = apply};
