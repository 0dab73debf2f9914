#include "neighbours/exact.h"

#include <math.h>
#include <string.h>

/* The widest rows whose squared distance fits 31 bits, and the narrowest that gain by integers. */
enum { MOST_BYTES = 1 << 15, LEAST_BYTES = 12, WORD = sizeof(int32_t) };

static void measure_with(void (*kernel)(const lp_product *), lp_scanner *scanner, size_t depth,
                         size_t stride, size_t first, size_t count) {
    kernel(&(lp_product){.rows = scanner->queries.count,
                         .columns = count,
                         .depth = depth,
                         .a = scanner->tile,
                         .a_stride = stride,
                         .b = scanner->targets->panels + first * stride,
                         .b_stride = LP_PANEL * stride,
                         .c = scanner->squared,
                         .c_stride = scanner->stride});
}

static void pack_panel(const lp_targets *targets, size_t first) {
    const lp_rows rows = targets->rows;
    const size_t columns = rows.matrix.columns, count = lp_min(LP_PANEL, rows.count - first);
    float *panel = lp_targets_panel(targets, first);
    size_t starts[LP_PANEL];
    for (size_t i = 0; i < count; i++)
        starts[i] = lp_rows_at(&rows, first + i) * columns;
    for (size_t k = 0; k < columns; k++, panel += LP_PANEL) {
        for (size_t i = 0; i < count; i++)
            panel[i] = lp_value(&rows.matrix, 0, starts[i] + k);
        for (size_t i = count; i < LP_PANEL; i++)
            panel[i] = INFINITY;
    }
}

static void pack_values(const lp_kernels *kernels, lp_targets *targets) {
    LP_UNUSED(kernels);
    for (size_t first = 0; first < targets->padded; first += LP_PANEL)
        pack_panel(targets, first);
}

static void load_values(lp_scanner *scanner) {
    lp_rows_load(scanner->kernels, &scanner->queries, NULL, scanner->tile,
                 scanner->queries.matrix.columns);
}

static void measure_values(lp_scanner *scanner, size_t first, size_t count) {
    const size_t columns = scanner->queries.matrix.columns;
    measure_with(scanner->kernels->toolbox->differences, scanner, columns, columns, first, count);
}

const lp_exact_form lp_exact_differences = {
    .pack = pack_values, .load = load_values, .measure = measure_values};

/* The instruction multiplies unsigned by signed bytes, so targets are packed as y - 128, and
 * |x - y|^2 is (|x|^2 - 256 sum(x)) + |y|^2 - 2 x.(y - 128). Each row ends with its own term. */
static void copy_words(const lp_rows *rows, size_t position, int32_t shift, float *words) {
    const size_t columns = rows->matrix.columns, depth = lp_ceil_div(columns, WORD);
    const uint8_t *bytes = lp_row(&rows->matrix, lp_rows_at(rows, position));
    int32_t term = 0;
    for (size_t k = 0; k < columns; k++)
        term += (int16_t)bytes[k] * (int16_t)(bytes[k] - shift);
    memset(words + depth - 1, 0, WORD);
    memcpy(words, bytes, columns);
    memcpy(words + depth, &term, WORD);
}

static void pack_bytes(const lp_kernels *kernels, lp_targets *targets) {
    LP_UNUSED(kernels);
    const size_t depth = lp_ceil_div(targets->rows.matrix.columns, WORD);
    float *row = targets->centre;
    for (size_t i = 0; i < targets->padded; i++) {
        float *lane = targets->panels + (i - i % LP_PANEL) * (depth + 1) + i % LP_PANEL;
        if (i < targets->rows.count)
            copy_words(&targets->rows, i, 0, row);
        else
            memset(row, -1, (depth + 1) * WORD); /* The kernel knows padding by its sign. */
        for (size_t k = 0; k <= depth; k++) {
            uint32_t word;
            memcpy(&word, row + k, WORD);
            word ^= k < depth ? 0x80808080 : 0;
            memcpy(lane + k * LP_PANEL, &word, WORD);
        }
    }
}

static void load_bytes(lp_scanner *scanner) {
    const size_t depth = lp_ceil_div(scanner->queries.matrix.columns, WORD);
    for (size_t i = 0; i < scanner->queries.count; i++)
        copy_words(&scanner->queries, i, 256, scanner->tile + i * (depth + 1));
}

static void measure_bytes(lp_scanner *scanner, size_t first, size_t count) {
    const size_t depth = lp_ceil_div(scanner->queries.matrix.columns, WORD);
    measure_with(scanner->kernels->toolbox->byte_squares, scanner, depth, depth + 1, first, count);
}

const lp_exact_form *lp_exact_form_for(const lp_matrix *queries, const lp_matrix *targets) {
    static const lp_exact_form form = {
        .pack = pack_bytes, .load = load_bytes, .measure = measure_bytes};
    const bool serves = queries->type == LP_BYTE && targets->type == LP_BYTE &&
                        targets->columns >= LEAST_BYTES && targets->columns <= MOST_BYTES;
    return serves && lp_kernels_pick()->toolbox->byte_squares ? &form : &lp_exact_differences;
}

lp_status lp_targets_exact(lp_context *ctx, lp_arena *arena, const lp_exact_form *form,
                           const lp_rows *rows, lp_targets *targets) {
    LP_TRY(lp_targets_new(ctx, arena, rows->count, rows->matrix.columns, targets));
    targets->form = form;
    if (form != &lp_exact_differences) {
        lp_targets_pack(lp_kernels_pick(), targets, rows);
        return LP_OK;
    }
    targets->rows = *rows;
    targets->padded = lp_round_up(rows->count, LP_PANEL);
#pragma omp parallel for num_threads(ctx->threads) if (rows->count * rows->matrix.columns > 100000)
    for (size_t first = 0; first < targets->padded; first += LP_PANEL)
        pack_panel(targets, first);
    return LP_OK;
}
