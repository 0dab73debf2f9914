#include "features/image/describer.h"

#include <math.h>
#include <omp.h>

/* Cells a side. Saved models rely on these, and on all that the kernel computes. */
enum { STROKE_CELLS = 7, EDGE_CELLS = 8, CURVE_CELLS = 6 };

/* Gaussian weights with a deviation of half a cell, cut off where they no longer matter. */
static lp_status lay_grid(lp_context *ctx, lp_arena *arena, size_t cells, lp_pooling *grid) {
    float *weights;
    LP_NEW_GRID(ctx, arena, weights, cells, LP_CANVAS);
    *grid = (lp_pooling){cells, weights};
    for (size_t cell = 0; cell < cells; cell++, weights += LP_CANVAS) {
        float total = 0;
        for (size_t i = 0; i < LP_CANVAS; i++) {
            const float gap =
                2 * (((float)i + 0.5F) * (float)cells / LP_CANVAS - (float)cell - 0.5F);
            total += weights[i] = fabsf(gap) < 2.8F ? expf(-gap * gap / 2) : 0;
        }
        for (size_t i = 0; i < LP_CANVAS; i++)
            weights[i] /= total;
    }
    return LP_OK;
}

lp_status lp_describer_new(lp_context *ctx, lp_arena *arena, lp_shape shape, float gain,
                           bool strokes, lp_describer *describer) {
    lp_describing *how = &describer->how;
    *describer = (lp_describer){lp_kernels_pick(),
                                {shape.height, shape.width, shape.channels, gain, strokes}};
    LP_TRY(lay_grid(ctx, arena, strokes ? STROKE_CELLS : EDGE_CELLS, &how->edges));
    LP_TRY(lay_grid(ctx, arena, strokes ? 0 : CURVE_CELLS, &how->curves));
    const size_t columns = shape.height * shape.width * shape.channels;
    describer->size = lp_description_size(how);
    describer->room_size = lp_describing_room(how) +
                           LP_PAD * (columns + describer->size + LP_TRAITS) +
                           lp_round_up(columns, LP_PAD);
    LP_NEW_GRID(ctx, arena, describer->room, (size_t)ctx->threads, describer->room_size);
    return LP_OK;
}

void lp_describe(const lp_describer *describer, const lp_rows *rows, const float *centre,
                 float *out, float *traits) {
    const size_t columns = rows->matrix.columns, size = describer->size;
    float *room = describer->room + (size_t)omp_get_thread_num() * describer->room_size;
    float *images = room + lp_describing_room(&describer->how),
          *described = images + LP_PAD * columns;
    float *spare = described + LP_PAD * (size + LP_TRAITS);
    for (size_t first = 0; first < rows->count; first += LP_PAD) {
        const size_t count = lp_min(LP_PAD, rows->count - first);
        for (size_t i = 0; i < count; i++) {
            const float *row = lp_row_floats(describer->kernels, &rows->matrix,
                                             lp_rows_at(rows, first + i), spare);
            for (size_t j = 0; j < columns; j++)
                images[j * LP_PAD + i] = row[j];
        }
        describer->kernels->describe(&describer->how, images, room, described);
        for (size_t i = 0; i < count; i++, out += size) {
            for (size_t j = 0; j < size; j++)
                out[j] = described[j * LP_PAD + i] - (centre ? centre[j] : 0);
            for (size_t t = 0; traits && t < LP_TRAITS; t++)
                traits[(first + i) * LP_TRAITS + t] = described[(size + t) * LP_PAD + i];
        }
    }
}
