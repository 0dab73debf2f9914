/* Greedy k-centre (Gonzalez, 1985): each next row is the one farthest from all so far. */
#include "select/select.h"

#include "kernels/rows.h"

static lp_status choose(lp_context *ctx, lp_arena *arena, const lp_request *request,
                        lp_selection *selection) {
    LP_UNUSED(arena);
    const lp_kernels *kernels = lp_kernels_pick();
    const lp_matrix *x = &request->prepared->features;
    const size_t total = request->asked_count + request->wanted;
    LP_SCRATCH(scratch);
    float *closest;
    LP_NEW(ctx, &scratch, closest, x->rows);
    lp_random random = lp_random_seeded(ctx->seed);
    if (!selection->count)
        selection->rows[selection->count++] = (int32_t)lp_random_below(&random, x->rows);
    for (size_t seen = 0; selection->count < total; seen++) {
        LP_TRY(lp_progress(ctx, "selecting", (double)seen / (double)total));
#pragma omp parallel for num_threads(ctx->threads) if (x->rows > 4096)
        for (size_t row = 0; row < x->rows; row++) {
            float squared;
            lp_row_distances(kernels, x, row, &selection->rows[seen], 1, &squared);
            closest[row] = !seen || squared < closest[row] ? squared : closest[row];
        }
        if (seen + 1 < selection->count)
            continue;
        const size_t farthest = lp_largest(closest, x->rows);
        if (closest[farthest] == 0)
            break;
        selection->rows[selection->count++] = (int32_t)farthest;
    }
    return LP_OK;
}

const lp_selector lp_selector_farthest = {
    {"farthest", "k-centre: the row farthest from all so far"}, false, choose};
