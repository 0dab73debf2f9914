/* A plot's axis: its range, its ticks, and where values fall on it. */
#pragma once

#include "base/context.h"

#include <stdio.h>

typedef struct lp_axis {
    const char *title;
    bool log;
    bool percent;             /* Fractions are written as percentages. */
    bool bare;                /* No ticks: the numbers mean nothing. */
    double low, high;         /* If they are equal, the range fits the data. */
    const char *const *names; /* Stand at 0, 1, ... in place of numbers. */
    size_t name_count;
} lp_axis;

/* An axis laid over pixels. */
typedef struct lp_scale {
    const lp_axis *axis;
    double low, high;
    double from, to; /* The pixels of `low` and of `high`... */
    bool reversed;   /* ...or the other way round. */
} lp_scale;

enum { LP_MOST_TICKS = 64 };

typedef struct lp_ticks {
    size_t count;
    double values[LP_MOST_TICKS];
    char numbers[LP_MOST_TICKS][32];
    const char *texts[LP_MOST_TICKS];
} lp_ticks;

/* A scale that spans nothing yet. */
lp_scale lp_scale_new(const lp_axis *axis);
/* Widens the range to hold those values that the axis can show. `values` may be NULL. */
void lp_scale_cover(lp_scale *scale, const double *values, size_t count);
/* Fixes the range: the axis's own, or what was covered and a margin. */
void lp_scale_finish(lp_scale *scale);
/* Not finite for a value that the axis cannot show. */
double lp_scale_pixel(const lp_scale *scale, double value);
/* Round values that lie at least `gap` pixels apart. */
void lp_scale_ticks(const lp_scale *scale, double gap, lp_ticks *ticks);
