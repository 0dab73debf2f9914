/* The ways to draw KMeans's first centres. */
#include "kmeans/kmeans.h"

#include "kernels/rows.h"

#include <string.h>

lp_status lp_start_plusplus(lp_context *ctx, const lp_matrix *x, const lp_kmeans_options *options,
                            lp_random *random, lp_matrix *centres) {
    const size_t wanted = centres->rows;
    LP_SCRATCH(scratch);
    int32_t *rows;
    LP_NEW(ctx, &scratch, rows, wanted);
    if (options->anchor_count)
        memcpy(rows, options->anchors, options->anchor_count * sizeof *rows);
    LP_TRY(lp_plusplus(ctx, x, random, rows, options->anchor_count, wanted, &centres->rows));
    lp_rows_load(lp_kernels_pick(), &(lp_rows){*x, rows, centres->rows}, NULL, centres->values,
                 x->columns);
    return LP_OK;
}

lp_status lp_start_rows(lp_context *ctx, const lp_matrix *x, const lp_kmeans_options *options,
                        lp_random *random, lp_matrix *centres) {
    LP_UNUSED(options);
    LP_SCRATCH(scratch);
    int32_t *order;
    LP_TRY(lp_random_order(ctx, &scratch, random, x->rows, &order));
    lp_rows_load(lp_kernels_pick(), &(lp_rows){*x, order, centres->rows}, NULL, centres->values,
                 x->columns);
    return LP_OK;
}

lp_status lp_start_range(lp_context *ctx, const lp_matrix *x, const lp_kmeans_options *options,
                         lp_random *random, lp_matrix *centres) {
    LP_UNUSED(options);
    LP_SCRATCH(scratch);
    float *low, *high;
    LP_NEW(ctx, &scratch, low, x->columns);
    LP_NEW(ctx, &scratch, high, x->columns);
    for (size_t row = 0; row < x->rows; row++)
        for (size_t k = 0; k < x->columns; k++) {
            const float value = lp_value(x, row, k);
            low[k] = row == 0 || value < low[k] ? value : low[k];
            high[k] = row == 0 || value > high[k] ? value : high[k];
        }
    for (size_t c = 0; c < centres->rows; c++)
        for (size_t k = 0; k < x->columns; k++)
            lp_float_row(centres, c)[k] =
                low[k] + (float)lp_random_unit(random) * (high[k] - low[k]);
    return LP_OK;
}
