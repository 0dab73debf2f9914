#include "dataset/framing.h"

#include "image/resample.h"

#include <gsl/gsl_statistics_float.h>
#include <math.h>
#include <string.h>

enum { SAMPLE = 200, WHITE = 255, MIDDLE = 128 };

/* Marks fainter than this share of the contrast are the paper's own. */
static const float grain = 0.1F;

typedef enum measure {
    GROUND,
    CONTRAST,
    EXTENT,
    MASS_Y,
    MASS_X,
    BOX_Y,
    BOX_X,
    STROKE,
    MEASURES
} measure;

/* The subject of one picture, in its pixels. */
typedef struct subject {
    float ground, contrast; /* The contrast is negative for dark ink. */
    double top, left, height, width, y, x, stroke;
} subject;

static float level_at(const lp_image *image, size_t y, size_t x) {
    const uint8_t *pixel = image->pixels + (y * image->shape.width + x) * image->shape.channels;
    return image->shape.channels < 3 ? (float)pixel[0] : lp_luma(pixel[0], pixel[1], pixel[2]);
}

/* The level that this share of the outermost pixels do not exceed. */
static float border_level(const lp_image *image, double share) {
    const size_t height = image->shape.height, width = image->shape.width;
    size_t counts[WHITE + 1] = {0}, total = 0, level = 0;
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x += y == 0 || y == height - 1 ? 1 : lp_max(width - 1, 1)) {
            counts[lrintf(level_at(image, y, x))]++;
            total++;
        }
    for (size_t below = counts[0]; (double)below < share * (double)total;)
        below += counts[++level];
    return (float)level;
}

static float find_contrast(const lp_image *image, float ground) {
    float darkest = ground, lightest = ground;
    for (size_t y = 0; y < image->shape.height; y++)
        for (size_t x = 0; x < image->shape.width; x++) {
            const float level = level_at(image, y, x);
            darkest = level < darkest ? level : darkest;
            lightest = level > lightest ? level : lightest;
        }
    return (lightest - ground > ground - darkest ? lightest : darkest) - ground;
}

static float ink_at(const lp_image *image, const subject *s, size_t y, size_t x) {
    if (y >= image->shape.height || x >= image->shape.width)
        return 0;
    const float ink = (level_at(image, y, x) - s->ground) / s->contrast;
    return ink > grain ? ink : 0;
}

/* The stretch that holds the ink, less any specks that lie far from the rest. */
static void find_stretch(const float *ink, size_t size, double *start, double *length) {
    static const float speck = 0.01F;
    float total = 0, before = 0;
    for (size_t i = 0; i < size; i++)
        total += ink[i];
    size_t first = 0, last = 0;
    for (size_t i = 0, gap = size; i < size; before += ink[i++]) {
        if (ink[i] == 0) {
            gap++;
            continue;
        }
        if (gap > size / 16 && before <= speck * total)
            first = i;
        else if (gap > size / 16 && total - before <= speck * total)
            break;
        last = i;
        gap = 0;
    }
    *start = (double)first;
    *length = (double)(last + 1 - first);
}

/* A blank picture has no contrast, and nothing else is measured. */
static lp_status find_subject(lp_context *ctx, const lp_image *image, subject *s) {
    *s = (subject){.ground = border_level(image, 0.5)};
    s->contrast = find_contrast(image, s->ground);
    if (s->contrast == 0)
        return LP_OK;
    const size_t height = image->shape.height, width = image->shape.width;
    LP_SCRATCH(scratch);
    float *by_line;
    LP_NEW(ctx, &scratch, by_line, height + width);
    float *by_column = by_line + height;
    double area = 0, edges = 0;
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++) {
            const float ink = ink_at(image, s, y, x);
            const float down = ink_at(image, s, y + 1, x) - ink;
            const float right = ink_at(image, s, y, x + 1) - ink;
            edges += sqrtf(down * down + right * right);
            area += ink;
            s->y += ink * ((double)y + 0.5);
            s->x += ink * ((double)x + 0.5);
            by_line[y] += ink;
            by_column[x] += ink;
        }
    s->y /= area;
    s->x /= area;
    s->stroke = 2 * area / edges; /* A line has an edge on either side. */
    find_stretch(by_line, height, &s->top, &s->height);
    find_stretch(by_column, width, &s->left, &s->width);
    return LP_OK;
}

static double extent_in(const subject *s, lp_shape shape) {
    return fmax(s->height / (double)shape.height, s->width / (double)shape.width);
}

static void find_range(const lp_data *pool, const lp_rows *sample, lp_framing *framing) {
    float low = 0, high = 0;
    for (size_t i = 0; i < sample->count; i++)
        for (size_t j = 0; j < pool->values.columns; j++) {
            const float value = lp_value(&pool->values, lp_rows_at(sample, i), j);
            low = value < low ? value : low;
            high = value > high ? value : high;
        }
    const bool full = lp_data_is_pictures(pool) || (low == 0 && high >= MIDDLE && high <= WHITE);
    framing->low = low;
    framing->high = full || high == low ? low + WHITE : high;
}

static float quantile(float *values, size_t count, double share) {
    return gsl_stats_float_select(values, 1, count, (size_t)(share * (double)(count - 1)));
}

static float spread(float *values, size_t count, double tail) {
    return quantile(values, count, 1 - tail) - quantile(values, count, tail);
}

static void summarise(float measures[MEASURES][SAMPLE], size_t count, bool cut_alike,
                      lp_framing *framing) {
    const float ground = quantile(measures[GROUND], count, 0.5);
    if (fabsf(ground - MIDDLE) < MIDDLE / 2.0F ||
        spread(measures[GROUND], count, 0.1) > WHITE / 4.0F)
        return;
    framing->ground = ground;
    framing->contrast = quantile(measures[CONTRAST], count, 0.5);
    const float extent = quantile(measures[EXTENT], count, 0.5);
    if (cut_alike && spread(measures[EXTENT], count, 0.25) <= 0.15F * extent)
        framing->extent = extent;
    /* MNIST centres the mass, and most others the box: whichever they did hardly moves. */
    const bool by_mass =
        spread(measures[MASS_Y], count, 0.1) + spread(measures[MASS_X], count, 0.1) <
        spread(measures[BOX_Y], count, 0.1) + spread(measures[BOX_X], count, 0.1);
    framing->by_mass = by_mass;
    framing->y = quantile(measures[by_mass ? MASS_Y : BOX_Y], count, 0.5);
    framing->x = quantile(measures[by_mass ? MASS_X : BOX_X], count, 0.5);
    framing->stroke = quantile(measures[STROKE], count, 0.5);
}

lp_status lp_framing_learn(lp_context *ctx, const lp_data *pool, lp_framing *framing) {
    const lp_shape shape = pool->shape;
    LP_SCRATCH(scratch);
    lp_rows rows = lp_all_rows(&pool->values), sample;
    LP_TRY(lp_rows_sample(ctx, &scratch, &rows, SAMPLE, &sample));
    *framing = (lp_framing){.ground = -1};
    find_range(pool, &sample, framing);
    lp_image image = {shape};
    LP_NEW(ctx, &scratch, image.pixels, pool->values.columns);
    float measures[MEASURES][SAMPLE];
    size_t count = 0;
    for (size_t i = 0; i < sample.count; i++) {
        lp_framing_levels(framing, pool, lp_rows_at(&sample, i), image.pixels);
        subject s;
        LP_TRY(find_subject(ctx, &image, &s));
        if (s.contrast == 0)
            continue;
        measures[GROUND][count] = s.ground;
        measures[CONTRAST][count] = s.contrast;
        measures[EXTENT][count] = (float)extent_in(&s, shape);
        measures[MASS_Y][count] = (float)s.y / (float)shape.height;
        measures[MASS_X][count] = (float)s.x / (float)shape.width;
        measures[BOX_Y][count] = (float)(s.top + s.height / 2) / (float)shape.height;
        measures[BOX_X][count] = (float)(s.left + s.width / 2) / (float)shape.width;
        measures[STROKE][count++] = (float)s.stroke;
    }
    /* Pictures that were only scaled to join the pool must be only scaled to be predicted. */
    if (count)
        summarise(measures, count, !pool->resized, framing);
    return LP_OK;
}

void lp_framing_levels(const lp_framing *framing, const lp_data *data, size_t row,
                       uint8_t *levels) {
    const float gain = WHITE / (framing->high - framing->low);
    for (size_t j = 0; j < data->values.columns; j++)
        levels[j] = lp_to_level((lp_value(&data->values, row, j) - framing->low) * gain);
}

static bool within(float value, float low, float high) {
    return value >= low && value <= high;
}

bool lp_framing_is_valid(const lp_framing *f) {
    const float largest = 2 * (float)LP_LARGEST_VALUE;
    return within(f->low, -largest, 0) && within(f->high, 0, largest) && f->low < f->high &&
           within(f->ground, -1, WHITE) && within(f->contrast, -WHITE, WHITE) &&
           within(f->extent, 0, 1) && (f->extent == 0 || f->extent >= 1.0F / LP_MOST_COLUMNS) &&
           within(f->y, 0, 1) && within(f->x, 0, 1) && within(f->stroke, 0, 4 * LP_MOST_COLUMNS);
}

/* The new pixels before the stretch, if its centre is to lie at `share` of the side. They are
 * whole, which keeps its edge sharp, and leave room for all of it. */
static double margin(double centre, double length, double share, size_t side) {
    return fmax(fmin(round(share * (double)side - centre), (double)side - length), 0);
}

static lp_status reframe(lp_context *ctx, const lp_framing *framing, const lp_image *image,
                         const subject *s, lp_shape shape, float *levels) {
    const double zoom = extent_in(s, shape) / framing->extent;
    lp_window window = {.height = zoom * (double)shape.height,
                        .width = zoom * (double)shape.width,
                        .blur = 1,
                        .outside = s->ground};
    const double y = framing->by_mass > 0 ? s->y - s->top : s->height / 2;
    const double x = framing->by_mass > 0 ? s->x - s->left : s->width / 2;
    window.top = s->top - zoom * margin(y / zoom, s->height / zoom, framing->y, shape.height);
    window.left = s->left - zoom * margin(x / zoom, s->width / zoom, framing->x, shape.width);
    /* A thin pen would leave only a faint trace: spread it to the pool's width, and strengthen it
     * by as much. */
    const double thinness = framing->stroke / (s->stroke / zoom);
    const double strength = thinness > 1.5 ? thinness : 1;
    if (strength > 1)
        window.blur = fmax(1, framing->stroke * (1 - 1 / thinness));
    LP_TRY(lp_resample(ctx, image, &window, shape, levels));
    for (size_t i = 0; i < shape.height * shape.width * shape.channels; i++) {
        const float ink = (levels[i] - s->ground) / s->contrast * (float)strength;
        levels[i] = framing->ground + fminf(ink, 1) * framing->contrast;
    }
    return LP_OK;
}

/* Paper in a photograph is unevenly lit. Whatever is no stronger than its border suggests becomes
 * plain ground. */
static void clean_paper(lp_image *image) {
    const float ground = border_level(image, 0.5), contrast = find_contrast(image, ground);
    if (contrast == 0)
        return;
    const float shade = (border_level(image, contrast < 0 ? 0.02 : 0.98) - ground) / contrast;
    const float least = fminf(grain + 1.5F * shade, 0.6F);
    const lp_shape shape = image->shape;
    for (size_t y = 0; y < shape.height; y++)
        for (size_t x = 0; x < shape.width; x++)
            if ((level_at(image, y, x) - ground) / contrast <= least)
                memset(image->pixels + (y * shape.width + x) * shape.channels, (int)ground,
                       shape.channels);
}

lp_status lp_framing_apply(lp_context *ctx, const lp_framing *framing, lp_image *image,
                           lp_shape shape, float *levels) {
    if (framing->extent > 0 &&
        (image->shape.height != shape.height || image->shape.width != shape.width)) {
        subject s;
        clean_paper(image);
        LP_TRY(find_subject(ctx, image, &s));
        if (s.contrast != 0)
            return reframe(ctx, framing, image, &s, shape, levels);
    }
    const lp_window window = lp_whole_window(image);
    LP_TRY(lp_resample(ctx, image, &window, shape, levels));
    /* A subject may cover much of the border, but hardly ever three quarters of it. */
    const bool opposite = framing->ground >= MIDDLE ? border_level(image, 0.75) < MIDDLE / 2.0F
                          : framing->ground >= 0    ? border_level(image, 0.25) > MIDDLE * 1.5F
                                                    : false;
    for (size_t i = 0; opposite && i < shape.height * shape.width * shape.channels; i++)
        levels[i] = WHITE - levels[i];
    return LP_OK;
}
