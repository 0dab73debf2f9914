#include "base/matrix.h"

#include "base/random.h"

#include <string.h>

lp_status lp_matrix_new(lp_context *ctx, lp_arena *arena, lp_type type, size_t rows, size_t columns,
                        lp_matrix *matrix) {
    void *values = lp_allocate(ctx, arena, rows, columns, lp_type_size(type));
    *matrix = (lp_matrix){type, rows, columns, values};
    return values ? LP_OK : LP_NO_MEMORY;
}

lp_status lp_rows_copy(lp_context *ctx, lp_arena *arena, const lp_rows *rows, lp_matrix *copy) {
    const lp_matrix *source = &rows->matrix;
    LP_TRY(lp_matrix_new(ctx, arena, source->type, rows->count, source->columns, copy));
    for (size_t i = 0; i < rows->count; i++)
        memcpy(lp_row(copy, i), lp_row(source, lp_rows_at(rows, i)), lp_row_size(source));
    return LP_OK;
}

lp_status lp_rows_sample(lp_context *ctx, lp_arena *arena, const lp_rows *rows, size_t limit,
                         lp_rows *sample) {
    if (rows->count <= limit) {
        *sample = *rows;
        return LP_OK;
    }
    int32_t *index;
    LP_NEW(ctx, arena, index, limit);
    lp_random random = lp_random_seeded(LP_DATA_SEED);
    lp_draw_evenly(&random, rows->count, limit, index);
    for (size_t i = 0; i < limit; i++)
        index[i] = (int32_t)lp_rows_at(rows, (size_t)index[i]);
    *sample = (lp_rows){rows->matrix, index, limit};
    return LP_OK;
}
