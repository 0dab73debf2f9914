/* Plots of a pool's map, in the colours of some classes. */
#pragma once

#include "render/page.h"
#include "toolbox/pool_map.h"

typedef struct lp_map_plot {
    const char *title;
    const int32_t *colours; /* For each row of the pool. */
    const lp_texts *names;  /* Of the colours; may be NULL. */
    bool names_on_map;      /* Besides the legend. */
    lp_spots marks;
    const char *mark_name;
    double width;
} lp_map_plot;

/* Says which rows are drawn, and how. */
void lp_map_explain(FILE *stream, const lp_pool_map *map);
lp_status lp_map_plot_write(lp_context *ctx, FILE *stream, const lp_pool_map *map,
                            const lp_map_plot *plot);
/* The data's own labels, if it has any. */
lp_status lp_map_plot_truth(lp_context *ctx, FILE *stream, const lp_pool_map *map, double width);
