/* The top of a hierarchy of clusters, as a plot. */
#pragma once

#include "render/plot.h"

#include <labelprop/toolbox.h>

/* Below the cut, a branch takes the colour that `colours` gives its rows. */
lp_status lp_dendrogram_write(lp_context *ctx, FILE *stream, const lp_partition *partition,
                              const int32_t *colours, double width);
