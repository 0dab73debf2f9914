/* The distance driver's forms that have no error to bound, for methods in which every distance
 * counts: sums of squared differences, and products of bytes in integers. */
#pragma once

#include "neighbours/distance.h"

/* Its panels hold the targets' values as they are. */
extern const lp_exact_form lp_exact_differences;

/* The integer form if it serves these rows on this processor, else that one. */
const lp_exact_form *lp_exact_form_for(const lp_matrix *queries, const lp_matrix *targets);

/* The panel of lp_exact_differences that starts with target `first`. */
static inline float *lp_targets_panel(const lp_targets *targets, size_t first) {
    return targets->panels + first * targets->rows.matrix.columns;
}

/* Squared distances from `count` rows of floats to the `span` targets from that panel on, `span`
 * for each. It is a multiple of LP_PANEL. */
static inline void lp_panel_distances(const lp_kernels *kernels, const lp_targets *targets,
                                      size_t first, size_t span, const float *rows, size_t count,
                                      float *squared) {
    const size_t columns = targets->rows.matrix.columns;
    kernels->toolbox->differences(&(lp_product){.rows = count,
                                                .columns = span,
                                                .depth = columns,
                                                .a = rows,
                                                .a_stride = columns,
                                                .b = lp_targets_panel(targets, first),
                                                .b_stride = LP_PANEL * columns,
                                                .c = squared,
                                                .c_stride = span});
}

/* Makes room for the rows in a form, and packs them. */
lp_status lp_targets_exact(lp_context *ctx, lp_arena *arena, const lp_exact_form *form,
                           const lp_rows *rows, lp_targets *targets);
