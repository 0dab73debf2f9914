#include "features/pca.h"

#include "kernels/algebra.h"
#include "kernels/subspace.h"

#include <float.h>
#include <math.h>
#include <omp.h>
#include <string.h>

enum { SAMPLE = 5000, SPARE_COMPONENTS = 16, TILE = 48 };

/* Less variance than this share of the first component's is rounding. */
static const float negligible = 1e-6F;

lp_status lp_pca(lp_context *ctx, lp_arena *arena, const lp_rows *rows, size_t count,
                 lp_projection *projection) {
    const size_t inputs = rows->matrix.columns;
    LP_SCRATCH(scratch);
    lp_subspace subspace;
    lp_matrix scores, covariance, turns, components;
    LP_TRY(lp_subspace_find(ctx, &scratch, rows, SAMPLE, count + SPARE_COMPONENTS, &subspace));
    const size_t rank = subspace.basis.rows, sampled = subspace.sample.rows;
    LP_TRY(lp_matrix_new(ctx, &scratch, LP_FLOAT, rank, inputs, &components));
    LP_TRY(lp_matrix_new(ctx, &scratch, LP_FLOAT, sampled, rank, &scores));
    LP_TRY(lp_matrix_new(ctx, &scratch, LP_FLOAT, rank, rank, &covariance));
    lp_multiply(ctx, LP_A_BT, &subspace.sample, &subspace.basis, &scores);
    lp_multiply(ctx, LP_AT_B, &scores, &scores, &covariance);
    float *variances;
    LP_TRY(lp_eigenvectors(ctx, arena, &covariance, &variances, &turns));
    lp_multiply(ctx, LP_A_B, &turns, &subspace.basis, &components);

    size_t outputs = 1;
    while (outputs < lp_min(count, rank) && variances[outputs] > negligible * variances[0])
        outputs++;
    *projection = (lp_projection){.outputs = outputs, .variances = variances};
    LP_NEW(ctx, arena, projection->centre, inputs);
    memcpy(projection->centre, subspace.mean, inputs * sizeof *subspace.mean);
    LP_TRY(lp_matrix_new(ctx, arena, LP_FLOAT, inputs, lp_round_up(outputs, LP_PAD),
                         &projection->weights));
    for (size_t c = 0; c < outputs; c++) {
        variances[c] /= (float)sampled;
        for (size_t j = 0; j < inputs; j++)
            lp_float_row(&projection->weights, j)[c] = lp_float_row(&components, c)[j];
    }
    return LP_OK;
}

void lp_projection_whiten(lp_projection *projection, double strength) {
    for (size_t c = 0; c < projection->outputs && isnormal(projection->variances[c]); c++) {
        const float factor = (float)pow(projection->variances[c], -strength);
        for (size_t j = 0; j < projection->weights.rows; j++)
            lp_float_row(&projection->weights, j)[c] *= factor;
        projection->variances[c] *= factor * factor;
    }
}

float lp_projection_variance(const lp_projection *projection) {
    float total = 0;
    for (size_t c = 0; c < projection->outputs; c++)
        total += projection->variances[c];
    return total;
}

void lp_project_centred(const lp_kernels *kernels, const lp_projection *projection,
                        const lp_matrix *centred, float *spare, float *out) {
    const size_t padded = projection->weights.columns;
    kernels->multiply(&(lp_product){.rows = centred->rows,
                                    .columns = padded,
                                    .depth = centred->columns,
                                    .a = centred->values,
                                    .a_stride = centred->columns,
                                    .b = projection->weights.values,
                                    .b_stride = padded,
                                    .c = spare,
                                    .c_stride = padded});
    for (size_t i = 0; i < centred->rows; i++)
        memcpy(out + i * projection->outputs, spare + i * padded,
               projection->outputs * sizeof *out);
}

lp_status lp_project(lp_context *ctx, lp_arena *arena, const lp_projection *projection,
                     const lp_rows *rows, lp_matrix *out) {
    const lp_kernels *kernels = lp_kernels_pick();
    const size_t inputs = rows->matrix.columns,
                 room = TILE * (inputs + projection->weights.columns);
    LP_SCRATCH(scratch);
    float *spare;
    LP_NEW_GRID(ctx, &scratch, spare, (size_t)ctx->threads, room);
    LP_TRY(lp_matrix_new(ctx, arena, LP_FLOAT, rows->count, projection->outputs, out));
#pragma omp parallel for num_threads(ctx->threads) schedule(guided) if (rows->count > TILE)
    for (size_t first = 0; first < rows->count; first += TILE) {
        float *tile = spare + (size_t)omp_get_thread_num() * room;
        const lp_rows part = lp_rows_slice(rows, first, lp_min(TILE, rows->count - first));
        lp_rows_load(kernels, &part, projection->centre, tile, inputs);
        lp_project_centred(kernels, projection, &(lp_matrix){LP_FLOAT, part.count, inputs, tile},
                           tile + TILE * inputs, lp_float_row(out, first));
    }
    return LP_OK;
}

void lp_normalise(float *values, size_t count, float core) {
    const float squared = lp_squared_norm(values, count) + core;
    const float factor = squared > FLT_MIN ? 1 / sqrtf(squared) : 0;
    for (size_t j = 0; j < count; j++)
        values[j] *= factor;
}

lp_status lp_projection_save(lp_context *ctx, const lp_projection *projection, lp_store *store) {
    int32_t outputs = (int32_t)projection->outputs;
    LP_TRY(lp_store_put(ctx, store, "projection.outputs", &(lp_matrix){LP_INT, 1, 1, &outputs}));
    LP_TRY(lp_store_put(ctx, store, "projection.weights", &projection->weights));
    return lp_store_put_floats(ctx, store, "projection.centre", projection->centre,
                               projection->weights.rows);
}

lp_status lp_projection_load(lp_context *ctx, const lp_store *store, size_t inputs,
                             lp_projection *projection) {
    lp_matrix outputs, centre;
    LP_TRY(lp_store_get(ctx, store, "projection.outputs", LP_INT, 1, 1, &outputs));
    LP_TRY(lp_store_get(ctx, store, "projection.centre", LP_FLOAT, 1, inputs, &centre));
    *projection =
        (lp_projection){.outputs = *(const uint32_t *)outputs.values, .centre = centre.values};
    if (!projection->outputs)
        return lp_store_damaged(ctx, "projection.outputs");
    return lp_store_get(ctx, store, "projection.weights", LP_FLOAT, inputs,
                        lp_round_up(projection->outputs, LP_PAD), &projection->weights);
}
