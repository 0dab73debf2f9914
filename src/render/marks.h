/* Drawing a plot's series inside its frame. */
#pragma once

#include "render/series.h"

#include <stdio.h>

enum { LP_COLOURS = 10 };

typedef struct lp_frame {
    FILE *stream;
    const lp_plot *plot;
    lp_scale x, y;
} lp_frame;

/* Colours repeat after LP_COLOURS. */
const char *lp_colour(size_t number);

lp_status lp_marks_draw(lp_context *ctx, const lp_frame *frame, const lp_series *series);
/* A small sample of a series for the legend, around a pixel. */
void lp_marks_sample(FILE *stream, const lp_series *series, double x, double y);
