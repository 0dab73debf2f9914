#include "image/placing.h"

#include "image/quantile.h"
#include "image/resample.h"

#include <stdlib.h>
#include <string.h>

enum {
    LARGEST_KEPT_SIDE = 64, /* Pictures no larger than this keep their size. */
    SMALL_SIDE = 32,
    LARGEST_CROP = 256, /* Larger pictures have their size from the camera, or were scaled. */
    PLAIN_SPREAD = 24   /* Of the middle half of the corners' levels, on a plain ground. */
};

static int by_size(const void *a, const void *b) {
    const lp_shape *x = a, *y = b;
    const size_t first = x->height * x->width, second = y->height * y->width;
    return first != second ? (first > second) - (first < second)
                           : (x->height > y->height) - (x->height < y->height);
}

static size_t longer_side(lp_shape size) {
    return lp_max(size.height, size.width);
}

bool lp_survey_is_mixed(const lp_survey *survey) {
    for (size_t i = 1; i < survey->count; i++)
        if (by_size(&survey->sizes[i], &survey->sizes[0]) != 0)
            return true;
    return false;
}

void lp_survey_add_corners(lp_survey *survey, const lp_image *image) {
    const lp_shape shape = image->shape;
    for (size_t i = 0; i < LP_CORNERS; i++, survey->corner_count++) {
        const uint8_t *pixel =
            lp_pixel(image, i / 2 * (shape.height - 1), i % 2 * (shape.width - 1));
        for (size_t c = 0; c < 3; c++)
            survey->corners[c][survey->corner_count] = pixel[c % shape.channels];
    }
}

/* Crops lie on one plain ground, or else differ in shape more than any cameras' pictures do. */
static lp_placing judge_crops(lp_survey *survey, bool sizes_vary) {
    lp_placing placing = {.keeps_shape = 1};
    bool plain = true;
    for (size_t c = 0; c < 3; c++) {
        plain &= lp_float_spread(survey->corners[c], survey->corner_count, 0.25) <= PLAIN_SPREAD;
        placing.ground[c] = lp_float_quantile(survey->corners[c], survey->corner_count, 0.5);
    }
    const size_t count = survey->count;
    float sides[LP_PLACING_SAMPLE], shapes[LP_PLACING_SAMPLE]; /* A shape of 1 is 2:1. */
    size_t elongated = 0;
    for (size_t i = 0; i < count; i++) {
        sides[i] = (float)longer_side(survey->sizes[i]);
        shapes[i] = log2f((float)survey->sizes[i].width / (float)survey->sizes[i].height);
        elongated += fabsf(shapes[i]) > 1.25F;
    }
    const float variety = lp_float_spread(shapes, count, 0.05);
    if (!plain && (variety < 1 || 10 * elongated < count))
        return (lp_placing){0};
    /* Pictures of one shape were scaled, not cut out. */
    if (sizes_vary && variety > 0.1F && lp_float_quantile(sides, count, 0.5) <= LARGEST_CROP)
        placing.longest = lp_float_quantile(sides, count, 0.9);
    return placing;
}

/* The frame has the median size, which is that of the majority if there is one; or a small one. */
lp_placing lp_choose_placing(lp_survey *survey, lp_shape *frame) {
    const size_t count = survey->count;
    const lp_shape *sizes = survey->sizes;
    *frame = (lp_shape){.height = SMALL_SIDE, .width = SMALL_SIDE};
    if (!count)
        return (lp_placing){0};
    qsort(survey->sizes, count, sizeof *sizes, by_size);
    const bool sizes_vary = by_size(&sizes[count / 4], &sizes[count - 1 - count / 4]) != 0;
    const lp_placing placing =
        survey->corner_count ? judge_crops(survey, sizes_vary) : (lp_placing){0};
    const lp_shape median = sizes[count / 2];
    const size_t longer = longer_side(median);
    if (longer <= LARGEST_KEPT_SIDE && placing.longest == 0)
        *frame = median;
    else if (!sizes_vary)
        *frame = (lp_shape){.height = lp_ceil_div(median.height * SMALL_SIDE, longer),
                            .width = lp_ceil_div(median.width * SMALL_SIDE, longer)};
    return placing;
}

/* A gap of less than a pixel is only rounding. */
static size_t placed_side(size_t own, double scale, size_t room) {
    const double side = scale * (double)own;
    return side > (double)room - 1 ? room : lp_max((size_t)lrint(side), 1);
}

/* The root keeps the order of the sizes, and leaves the smallest crops some detail. */
lp_shape lp_placed_shape(const lp_placing *placing, const lp_image *image, lp_shape frame) {
    if (placing->keeps_shape == 0)
        return frame;
    const lp_shape own = image->full_size;
    double scale =
        fmin((double)frame.height / (double)own.height, (double)frame.width / (double)own.width);
    if ((double)longer_side(own) < placing->longest)
        scale *= sqrt((double)longer_side(own) / placing->longest);
    return (lp_shape){placed_side(own.height, scale, frame.height),
                      placed_side(own.width, scale, frame.width), frame.channels};
}

lp_status lp_place(lp_context *ctx, const lp_placing *placing, const lp_image *image,
                   lp_shape frame, uint8_t *levels) {
    const lp_shape part = lp_placed_shape(placing, image, frame);
    if (by_size(&part, &frame) == 0)
        return lp_resize(ctx, image, frame, levels);
    const size_t channels = frame.channels, scanline = part.width * channels;
    LP_SCRATCH(scratch);
    uint8_t *inner;
    LP_NEW_GRID(ctx, &scratch, inner, part.height, scanline);
    LP_TRY(lp_resize(ctx, image, part, inner));
    const float *ground = placing->ground, grey = lp_luma(ground[0], ground[1], ground[2]);
    for (size_t i = 0; i < frame.height * frame.width * channels; i++)
        levels[i] = lp_to_level(channels == 1 ? grey : ground[i % 3]);
    const size_t top = (frame.height - part.height) / 2, left = (frame.width - part.width) / 2;
    for (size_t y = 0; y < part.height; y++)
        memcpy(levels + ((top + y) * frame.width + left) * channels, inner + y * scanline,
               scanline);
    return LP_OK;
}
