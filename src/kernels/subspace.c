#include "kernels/subspace.h"

#include "base/random.h"
#include "kernels/algebra.h"
#include "kernels/rows.h"

enum { POWER_STEPS = 2 };

lp_status lp_subspace_find(lp_context *ctx, lp_arena *arena, const lp_rows *rows,
                           size_t sample_size, size_t rank, lp_subspace *subspace) {
    lp_matrix *sample = &subspace->sample, *basis = &subspace->basis, scores;
    LP_SCRATCH(scratch);
    lp_rows chosen;
    lp_moments moments;
    LP_TRY(lp_rows_sample(ctx, &scratch, rows, sample_size, &chosen));
    LP_TRY(lp_rows_moments(ctx, arena, &chosen, &moments));
    LP_TRY(lp_rows_to_floats(ctx, arena, &chosen, moments.mean, sample));
    subspace->mean = moments.mean;
    rank = lp_min(rank, lp_min(sample->rows, sample->columns));
    LP_TRY(lp_matrix_new(ctx, arena, LP_FLOAT, rank, sample->columns, basis));
    LP_TRY(lp_matrix_new(ctx, &scratch, LP_FLOAT, sample->rows, rank, &scores));
    lp_random random = lp_random_seeded(LP_DATA_SEED);
    for (size_t at = 0; at < scores.rows * rank; at++)
        ((float *)scores.values)[at] = (float)lp_random_below(&random, 1 << 16) / (1 << 15) - 1;
    for (int step = 0; step <= POWER_STEPS; step++) {
        if (step)
            lp_multiply(ctx, LP_A_BT, sample, basis, &scores);
        lp_multiply(ctx, LP_AT_B, &scores, sample, basis);
        LP_TRY(lp_orthonormalise(ctx, basis));
    }
    return LP_OK;
}
