#include "classify/mixture.h"

#include <math.h>
#include <omp.h>

enum { PARALLEL_WORK = 20000 };

lp_status lp_batches_new(lp_context *ctx, lp_arena *arena, const lp_rows *rows,
                         lp_batches *batches) {
    const size_t columns = rows->matrix.columns;
    *batches = (lp_batches){rows->count, columns, lp_ceil_div(rows->count, LP_BATCH)};
    LP_NEW_GRID(ctx, arena, batches->values, batches->count * LP_BATCH, columns);
#pragma omp parallel for num_threads(ctx->threads) if (rows->count * columns > 10 * PARALLEL_WORK)
    for (size_t i = 0; i < batches->count * LP_BATCH; i++) {
        const size_t row = lp_rows_at(rows, lp_min(i, rows->count - 1));
        float *lane = batches->values + (i - i % LP_BATCH) * columns + i % LP_BATCH;
        for (size_t k = 0; k < columns; k++)
            lane[k * LP_BATCH] = lp_value(&rows->matrix, row, k);
    }
    return LP_OK;
}

lp_status lp_mixture_explain(lp_context *ctx, const lp_mixture *mixture, const lp_batches *batches,
                             float *shares, float *densities) {
    const lp_kernels *kernels = lp_kernels_pick();
    const size_t components = mixture->means.rows, columns = batches->columns;
    LP_SCRATCH(scratch);
    double *room;
    LP_NEW_GRID(ctx, &scratch, room, (size_t)ctx->threads, (columns + components) * LP_BATCH);
#pragma omp parallel for num_threads(ctx->threads)                                                 \
    schedule(guided) if (batches->rows * columns * components > PARALLEL_WORK)
    for (size_t batch = 0; batch < batches->count; batch++) {
        double *gaps = room + (size_t)omp_get_thread_num() * (columns + components) * LP_BATCH;
        double *squared = gaps + columns * LP_BATCH;
        for (size_t c = 0; c < components; c++) {
            const lp_component component = {columns, mixture->diagonal, lp_row(&mixture->means, c),
                                            lp_row(&mixture->factors, c), gaps};
            kernels->toolbox->whiten_batch(&component, lp_batch(batches, batch),
                                           squared + c * LP_BATCH);
        }
        kernels->toolbox->share_batch(squared, mixture->peaks.values, components,
                                      shares + batch * components * LP_BATCH,
                                      densities + batch * LP_BATCH);
    }
    return LP_OK;
}

lp_status lp_mixture_save(lp_context *ctx, const lp_mixture *mixture, lp_store *store) {
    LP_TRY(lp_store_put(ctx, store, "mixture.means", &mixture->means));
    LP_TRY(lp_store_put(ctx, store, "mixture.factors", &mixture->factors));
    return lp_store_put(ctx, store, "mixture.peaks", &mixture->peaks);
}

lp_status lp_mixture_predict(lp_context *ctx, const lp_store *store, const lp_matrix *x,
                             lp_matrix *probabilities) {
    const size_t components = probabilities->columns, columns = x->columns;
    lp_mixture m;
    LP_TRY(lp_store_get(ctx, store, "mixture.means", LP_DOUBLE, components, columns, &m.means));
    LP_TRY(lp_store_get(ctx, store, "mixture.peaks", LP_DOUBLE, components, 1, &m.peaks));
    LP_TRY(lp_store_get(ctx, store, "mixture.factors", LP_DOUBLE, components, LP_ANY, &m.factors));
    m.diagonal = m.factors.columns == columns;
    if (!m.diagonal && m.factors.columns != columns * columns)
        return lp_store_damaged(ctx, "mixture.factors");
    LP_SCRATCH(scratch);
    const lp_rows rows = lp_all_rows(x);
    lp_batches batches;
    float *shares, *densities;
    LP_TRY(lp_batches_new(ctx, &scratch, &rows, &batches));
    LP_NEW_GRID(ctx, &scratch, shares, batches.count * LP_BATCH, components);
    LP_NEW(ctx, &scratch, densities, batches.count * LP_BATCH);
    LP_TRY(lp_mixture_explain(ctx, &m, &batches, shares, densities));
    for (size_t row = 0; row < x->rows; row++)
        for (size_t c = 0; c < components; c++)
            lp_float_row(probabilities, row)[c] = *lp_share(shares, components, row, c);
    return LP_OK;
}
