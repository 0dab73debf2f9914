/* Plots as SVG. The result needs no style sheet, so it serves inside a page and as a file of its
 * own. */
#pragma once

#include "render/series.h"

#include <stdio.h>

/* The file's size is bounded by the plot's area, however many points there are. */
lp_status lp_plot_write(lp_context *ctx, FILE *stream, const lp_plot *plot);
/* Plots of one size, two to a line if they have room, above the legend of the first. */
lp_status lp_plot_write_panels(lp_context *ctx, FILE *stream, const lp_plot *panels, size_t count);
