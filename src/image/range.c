#include "image/range.h"

#include "image/quantile.h"

#include <math.h>

/* Larger floats, and NaN, mark pixels that have no value. */
static const float largest = 1e30F;

static void include(lp_range *range, float low, float high) {
    range->low = low < range->low ? low : range->low;
    range->high = high > range->high ? high : range->high;
}

static void include_pair(lp_range *range, float a, float b) {
    if (fabsf(b) < largest)
        include(range, a > b ? a : b, a < b ? a : b);
}

lp_extremes lp_find_extremes(const lp_raster *raster) {
    const size_t channels = lp_raster_channels(raster), scanline = raster->width * channels;
    const lp_range none = {largest, -largest};
    lp_extremes found = {none, none};
    const float *pixel = raster->samples;
    for (size_t y = 0; y < raster->height; y++)
        for (size_t x = 0; x < raster->width; x++, pixel += channels)
            for (const float *sample = pixel; sample < pixel + raster->colours; sample++) {
                if (!(fabsf(*sample) < largest))
                    continue;
                include(&found.any, *sample, *sample);
                if (x + 1 < raster->width)
                    include_pair(&found.shared, *sample, sample[channels]);
                if (y + 1 < raster->height)
                    include_pair(&found.shared, *sample, sample[scanline]);
            }
    return found;
}

/* Takes in each end of `other` that lies within `reach` times the core's span of it. */
static void extend(lp_range *range, lp_range core, lp_range other, float reach) {
    const float room = lp_range_is_set(core) ? reach * (core.high - core.low) : INFINITY;
    include(range, other.low >= core.low - room ? other.low : core.low,
            other.high <= core.high + room ? other.high : core.high);
}

/* Pictures that nearly fill 0 to 1, or a whole number of bits, were made for that scale. */
static lp_range round_to_bits(lp_range range) {
    float white = 1;
    while (white < range.high)
        white = white < UINT8_MAX ? UINT8_MAX : 2 * white + 1;
    const bool fills = range.low >= 0 && range.high - range.low >= 0.75F * white;
    return fills ? (lp_range){0, white} : range;
}

lp_status lp_choose_range(lp_context *ctx, const lp_extremes *pictures, size_t count,
                          lp_range *range) {
    LP_SCRATCH(scratch);
    float *lows, *negated_highs;
    LP_NEW(ctx, &scratch, lows, count);
    LP_NEW(ctx, &scratch, negated_highs, count);
    for (size_t i = 0; i < count; i++) {
        lows[i] = pictures[i].shared.low;
        negated_highs[i] = -pictures[i].shared.high;
    }
    const lp_range core = {lp_float_quantile(lows, count, 0.05),
                           -lp_float_quantile(negated_highs, count, 0.05)};
    lp_range wide = core;
    for (size_t i = 0; i < count; i++) {
        extend(&wide, core, pictures[i].shared, 1);
        extend(&wide, core, pictures[i].any, 0.25F);
    }
    *range = lp_range_is_set(wide) ? round_to_bits(wide) : (lp_range){0};
    return LP_OK;
}
