/* Greedy k-centre (Gonzalez, 1985): each next row is the one farthest from all so far. */
#include "select/select.h"

#include "kernels/rows.h"

static lp_status choose(lp_context *ctx, const lp_query *query, lp_selection *selection) {
    const lp_kernels *kernels = lp_kernels_pick();
    const lp_matrix *x = &query->work->prepared->features;
    const size_t given = query->asked_count;
    LP_SCRATCH(scratch);
    float *closest;
    LP_NEW(ctx, &scratch, closest, x->rows);
    lp_random random = lp_random_seeded(ctx->seed);
    if (!given)
        selection->rows[selection->count++] = (int32_t)lp_random_below(&random, x->rows);

    for (size_t seen = 0; selection->count < query->wanted; seen++) {
        LP_TRY(lp_progress(ctx, "selecting", (double)seen / (double)(given + query->wanted)));
        const int32_t *last = seen < given ? &query->asked[seen] : &selection->rows[seen - given];
#pragma omp parallel for num_threads(ctx->threads) if (x->rows > 4096)
        for (size_t row = 0; row < x->rows; row++) {
            float squared;
            lp_row_distances(kernels, x, row, last, 1, &squared);
            closest[row] = !seen || squared < closest[row] ? squared : closest[row];
        }
        if (seen + 1 < given)
            continue;
        const size_t farthest = lp_largest(closest, x->rows);
        if (closest[farthest] == 0)
            break;
        selection->rows[selection->count++] = (int32_t)farthest;
    }
    return LP_OK;
}

const lp_selector lp_selector_farthest = {
    .choice = {"farthest", "k-centre: the row farthest from all so far"}, .choose = choose};
