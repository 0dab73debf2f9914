/* The matrix product of algebra.h: blocking loops around the `multiply` kernel. Each result is
 * summed in the order of its terms, DEPTH at a time, however the rows are split over threads. */
#include "kernels/algebra.h"
#include "kernels/kernels.h"

#include <string.h>

/* A panel of b fits the first-level cache, and one of a the second. */
enum { ROWS = 192, COLUMNS = 64, DEPTH = 128, KERNEL_ROWS = 6 };

/* A matrix, or its transpose. */
typedef struct operand {
    const lp_matrix *matrix;
    bool transposed;
} operand;

/* Copies the `rows` x `columns` values that start at (row, column). */
static void pack(operand from, size_t row, size_t column, size_t rows, size_t columns, float *out,
                 size_t stride) {
    if (from.transposed)
        for (size_t j = 0; j < columns; j++)
            for (size_t i = 0; i < rows; i++)
                out[i * stride + j] = lp_float_row(from.matrix, column + j)[row + i];
    else
        for (size_t i = 0; i < rows; i++)
            memcpy(out + i * stride, lp_float_row(from.matrix, row + i) + column,
                   columns * sizeof *out);
}

/* The kernel writes whole vectors, so the last few columns go through a padded tile. */
static void add_ragged(const lp_kernels *kernels, lp_product product) {
    float tile[ROWS][LP_PAD], *c = product.c;
    const size_t columns = product.columns, stride = product.c_stride;
    product.c = *tile;
    product.columns = product.c_stride = LP_PAD;
    product.accumulate = false;
    kernels->multiply(&product);
    for (size_t i = 0; i < product.rows; i++)
        for (size_t j = 0; j < columns; j++)
            c[i * stride + j] += tile[i][j];
}

static void multiply_rows(const lp_kernels *kernels, operand a, operand b, size_t depth,
                          lp_matrix *c, size_t first, size_t rows) {
    _Alignas(64) float left[ROWS * DEPTH], right[DEPTH * COLUMNS] = {0};
    lp_product product = {.rows = rows,
                          .a = left,
                          .a_stride = DEPTH,
                          .b = right,
                          .b_stride = COLUMNS,
                          .c_stride = c->columns,
                          .accumulate = true};
    memset(lp_row(c, first), 0, rows * lp_row_size(c));
    for (size_t term = 0; term < depth; term += DEPTH) {
        product.depth = lp_min(DEPTH, depth - term);
        pack(a, first, term, rows, product.depth, left, DEPTH);
        for (size_t column = 0; column < c->columns; column += product.columns) {
            const size_t rest = c->columns - column;
            product.columns = rest < LP_PAD ? rest : lp_min(COLUMNS, rest - rest % LP_PAD);
            product.c = lp_float_row(c, first) + column;
            pack(b, term, column, product.depth, product.columns, right, COLUMNS);
            if (rest < LP_PAD)
                add_ragged(kernels, product);
            else
                kernels->multiply(&product);
        }
    }
}

void lp_multiply(const lp_context *ctx, lp_transpose form, const lp_matrix *a, const lp_matrix *b,
                 lp_matrix *c) {
    const lp_kernels *kernels = lp_kernels_pick();
    const operand left = {.matrix = a, .transposed = form == LP_AT_B};
    const operand right = {.matrix = b, .transposed = form == LP_A_BT};
    const size_t depth = left.transposed ? a->rows : a->columns;
    const bool large = (double)c->rows * (double)c->columns * (double)depth > 1e6;
    const size_t share = lp_ceil_div(c->rows, large ? (size_t)ctx->threads : 1);
    const size_t block = lp_min(lp_round_up(lp_max(share, 1), KERNEL_ROWS), ROWS);
#pragma omp parallel for num_threads(ctx->threads) schedule(dynamic) if (large)
    for (size_t first = 0; first < c->rows; first += block)
        multiply_rows(kernels, left, right, depth, c, first, lp_min(block, c->rows - first));
}
