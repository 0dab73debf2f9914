#include "render/axis.h"

#include <math.h>

static const double margin = 0.04;
static const double round_factors[] = {1, 2, 5, 10};

lp_scale lp_scale_new(const lp_axis *axis) {
    return (lp_scale){.axis = axis, .low = INFINITY, .high = -INFINITY};
}

static double warp(const lp_scale *scale, double value) {
    return scale->axis->log ? log10(value) : value;
}

static double unwarp(const lp_scale *scale, double value) {
    return scale->axis->log ? pow(10, value) : value;
}

void lp_scale_cover(lp_scale *scale, const double *values, size_t count) {
    for (size_t i = 0; values && i < count; i++)
        if (isfinite(warp(scale, values[i]))) {
            scale->low = fmin(scale->low, values[i]);
            scale->high = fmax(scale->high, values[i]);
        }
}

void lp_scale_finish(lp_scale *scale) {
    const lp_axis *axis = scale->axis;
    if (axis->name_count) {
        scale->low = -0.5;
        scale->high = (double)axis->name_count - 0.5;
    } else if (axis->low != axis->high) {
        scale->low = axis->low;
        scale->high = axis->high;
    } else {
        const bool empty = scale->low > scale->high;
        const double low = empty ? 0 : warp(scale, scale->low);
        const double high = empty ? 1 : warp(scale, scale->high);
        const double extra = margin * (high > low ? high - low : fmax(fabs(low), 1));
        scale->low = unwarp(scale, low - extra);
        scale->high = unwarp(scale, high + extra);
    }
}

double lp_scale_pixel(const lp_scale *scale, double value) {
    const double low = warp(scale, scale->low), high = warp(scale, scale->high);
    const double share = (warp(scale, value) - low) / (high - low);
    return scale->from + (scale->to - scale->from) * (scale->reversed ? 1 - share : share);
}

static void add_tick(const lp_scale *scale, double value, lp_ticks *ticks) {
    const lp_axis *axis = scale->axis;
    if (ticks->count == LP_MOST_TICKS || value < scale->low || value > scale->high + 1e-12)
        return;
    const size_t at = ticks->count++;
    ticks->values[at] = value;
    snprintf(ticks->numbers[at], sizeof *ticks->numbers, axis->percent ? "%.10g%%" : "%.10g",
             (axis->percent ? 100 * value : value) + 0.0); /* Adding zero clears the sign of -0. */
    ticks->texts[at] = axis->name_count ? axis->names[(size_t)value] : ticks->numbers[at];
}

/* The least of 1, 2, 5, 10, 20, ... that is not below `least`. */
static double round_step(double least) {
    const double power = pow(10, floor(log10(least)));
    size_t i = 0;
    while (i + 1 < LP_COUNT(round_factors) && round_factors[i] * power < least)
        i++;
    return round_factors[i] * power;
}

void lp_scale_ticks(const lp_scale *scale, double gap, lp_ticks *ticks) {
    const lp_axis *axis = scale->axis;
    const double low = warp(scale, scale->low), high = warp(scale, scale->high);
    const double room = fabs(scale->to - scale->from) / gap, least = (high - low) / room;
    ticks->count = 0;
    if (axis->bare)
        return;
    if (axis->log && high - low > 0.6) {
        const size_t each_decade = least <= log10(2) ? 3 : 1;
        for (int decade = (int)floor(low); decade <= high; decade += (int)ceil(least))
            for (size_t i = 0; i < each_decade; i++)
                add_tick(scale, round_factors[i] * pow(10, decade), ticks);
        return;
    }
    const double step = axis->name_count
                            ? ceil(least)
                            : round_step((scale->high - scale->low) / room * (axis->log ? 2 : 1));
    for (int i = 0; i < LP_MOST_TICKS; i++)
        add_tick(scale, (ceil(scale->low / step) + i) * step, ticks);
}
