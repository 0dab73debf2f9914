/* A plot as its caller describes it, in structs whose zero members are the defaults. */
#pragma once

#include "render/axis.h"

typedef enum lp_mark {
    LP_MARK_LINE,     /* Through the points; with a band if there are `low` and `high`. */
    LP_MARK_POINTS,   /* In the colours of `classes`. A negative class is noise: a small cross. */
    LP_MARK_CENTRES,  /* Large crosses. */
    LP_MARK_NAMES,    /* The name of class i at point i, unless it would cover an earlier one. */
    LP_MARK_SEGMENTS, /* From point 0 to 1, from 2 to 3, and so on; `classes` has one a segment. */
    LP_MARK_BARS, /* As long as `x`, beside the y axis's names; whiskers from `low` to `high`. */
    LP_MARK_LEVEL /* A line across the plot at y[0]: dashed, dotted or both, by `colour`. */
} lp_mark;

/* Points with a NaN are left out. */
typedef struct lp_series {
    lp_mark mark;
    const char *name; /* Puts it in the legend. */
    size_t count;
    const double *x, *y, *low, *high;
    const int32_t *classes; /* Optional. */
    size_t colour;          /* Without `classes`: numbered as classes are. */
} lp_series;

typedef struct lp_plot {
    const char *title;
    lp_axis x, y;
    const lp_series *series; /* Later ones lie on top. */
    size_t series_count;
    const char *const *class_names; /* They go in the legend, if each has a colour of its own. */
    size_t class_count;
    bool same_scale;      /* A unit is as long on both axes. */
    double width, height; /* In pixels, without the legend; 720 by 400 if zero. */
} lp_plot;
