/* Plots of a pool's rows in the colours of some classes, all on one map. */
#pragma once

#include "graph/map.h"
#include "render/page.h"
#include "toolbox/clustering.h"

typedef struct lp_scatter {
    const lp_prepared *prepared;
    lp_rows rows; /* Those that are drawn. */
    lp_map map;
    bool flat;   /* The map is the data's own columns. */
    bool square; /* Its axes are so alike that they share a scale. */
    double width;
    lp_classes classes; /* The data's, in natural order, which is that of their colours. */
    int32_t *colours;   /* For each class as the data numbers them. */
} lp_scatter;

lp_status lp_scatter_new(lp_context *ctx, lp_arena *arena, const lp_prepared *prepared,
                         double width, lp_scatter *scatter);
/* Says which rows are drawn, and how. */
void lp_scatter_explain(FILE *stream, const lp_scatter *scatter);

/* `colours` has one for each row of the pool. `names` and `centres`, which are in the features'
 * space, may be NULL. */
lp_status lp_scatter_plot(lp_context *ctx, FILE *stream, const lp_scatter *scatter,
                          const char *title, const int32_t *colours, const lp_texts *names,
                          const lp_matrix *centres);
/* The data's own labels, if it has any. */
lp_status lp_scatter_truth(lp_context *ctx, FILE *stream, const lp_scatter *scatter);
