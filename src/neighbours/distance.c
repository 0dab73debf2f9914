#include "neighbours/distance.h"

#include <float.h>
#include <math.h>
#include <omp.h>
#include <string.h>

/* A query is extended by (|x|^2, 1) and a target -2 y by (1, |y|^2), so that one product gives
 * the squared distance. */
enum { EXTRA = 2 };

static const float far_away = FLT_MAX / 4;

lp_status lp_targets_new(lp_context *ctx, lp_arena *arena, size_t capacity, size_t columns,
                         lp_targets *targets) {
    targets->form = NULL;
    LP_NEW_GRID(ctx, arena, targets->centre, 2, columns);
    LP_NEW_GRID(ctx, arena, targets->panels, lp_round_up(capacity, LP_PANEL), columns + EXTRA);
    return LP_OK;
}

/* Any point among the rows keeps the norms small, so the mean of a few will do. */
static void find_centre(const lp_kernels *kernels, const lp_rows *rows, float *centre, float *row) {
    const size_t columns = rows->matrix.columns, count = lp_min(rows->count, 32);
    memset(centre, 0, columns * sizeof *centre);
    for (size_t i = 0; i < count; i++) {
        lp_row_load(kernels, &rows->matrix, lp_rows_at(rows, i * rows->count / count), centre, row);
        for (size_t k = 0; k < columns; k++)
            centre[k] += row[k] * (1 / (float)(i + 1));
    }
}

void lp_targets_pack(const lp_kernels *kernels, lp_targets *targets, const lp_rows *rows) {
    const size_t columns = rows->matrix.columns;
    float *row = targets->centre + columns;
    targets->rows = *rows;
    targets->padded = lp_round_up(rows->count, LP_PANEL);
    targets->largest_norm = 0;
    if (targets->form) {
        targets->form->pack(kernels, targets);
        return;
    }
    find_centre(kernels, rows, targets->centre, row);
    for (size_t i = 0; i < targets->padded; i++) {
        float norm = far_away;
        if (i < rows->count) {
            lp_row_load(kernels, &rows->matrix, lp_rows_at(rows, i), targets->centre, row);
            norm = lp_squared_norm(row, columns);
            targets->largest_norm = fmaxf(targets->largest_norm, norm);
        }
        float *lane = targets->panels + (i - i % LP_PANEL) * (columns + EXTRA) + i % LP_PANEL;
        for (size_t k = 0; k < columns; k++)
            lane[k * LP_PANEL] = -2 * row[k];
        lane[columns * LP_PANEL] = 1;
        lane[(columns + 1) * LP_PANEL] = norm;
    }
}

lp_status lp_scanners_new(lp_context *ctx, lp_arena *arena, size_t columns, size_t span,
                          lp_scanner **scanners) {
    LP_NEW(ctx, arena, *scanners, (size_t)ctx->threads);
    for (lp_scanner *scanner = *scanners; scanner < *scanners + ctx->threads; scanner++) {
        scanner->kernels = lp_kernels_pick();
        scanner->stride = lp_round_up(span, LP_PANEL);
        LP_NEW_GRID(ctx, arena, scanner->squared, LP_TILE, scanner->stride);
        LP_NEW(ctx, arena, scanner->found, scanner->stride);
        LP_NEW_GRID(ctx, arena, scanner->tile, LP_TILE, columns + EXTRA);
        LP_NEW_GRID(ctx, arena, scanner->row, 2, columns);
    }
    return LP_OK;
}

void lp_scanner_load(lp_scanner *scanner, const lp_targets *targets, const lp_rows *queries) {
    const size_t columns = queries->matrix.columns;
    /* The worst that rounding can do to a dot product of this length, and to the centring. */
    const float rounding = (float)(columns + 8) * FLT_EPSILON;
    scanner->targets = targets;
    scanner->queries = *queries;
    if (targets->form) {
        memset(scanner->error_bound, 0, sizeof scanner->error_bound);
        targets->form->load(scanner);
        return;
    }
    lp_rows_load(scanner->kernels, queries, targets->centre, scanner->tile, columns + EXTRA);
    for (size_t i = 0; i < queries->count; i++) {
        float *query = scanner->tile + i * (columns + EXTRA);
        query[columns] = lp_squared_norm(query, columns);
        query[columns + 1] = 1;
        scanner->error_bound[i] = rounding * (query[columns] + targets->largest_norm);
    }
}

void lp_scanner_measure(lp_scanner *scanner, size_t first, size_t count) {
    if (scanner->targets->form) {
        scanner->targets->form->measure(scanner, first, count);
        return;
    }
    const size_t depth = scanner->queries.matrix.columns + EXTRA;
    for (size_t done = 0; done < count; done += LP_PANEL)
        scanner->kernels->multiply(
            &(lp_product){.rows = scanner->queries.count,
                          .columns = LP_PANEL,
                          .depth = depth,
                          .a = scanner->tile,
                          .a_stride = depth,
                          .b = scanner->targets->panels + (first + done) * depth,
                          .b_stride = LP_PANEL,
                          .c = scanner->squared + done,
                          .c_stride = scanner->stride});
}

float lp_scanner_exact(lp_scanner *scanner, size_t query, size_t target) {
    const lp_kernels *kernels = scanner->kernels;
    const lp_rows *queries = &scanner->queries, *targets = &scanner->targets->rows;
    const size_t columns = queries->matrix.columns;
    const float *x =
        lp_row_floats(kernels, &queries->matrix, lp_rows_at(queries, query), scanner->row);
    const float *y = lp_row_floats(kernels, &targets->matrix, lp_rows_at(targets, target),
                                   scanner->row + columns);
    float squared;
    kernels->distances(x, y, columns, &(int32_t){0}, 1, &squared);
    return squared;
}

int32_t lp_scanner_nearest(lp_scanner *scanner, size_t query) {
    const float *distances = lp_scanner_distances(scanner, query);
    const size_t padded = scanner->targets->padded;
    const float limit =
        scanner->kernels->least(distances, padded) + 2 * scanner->error_bound[query];
    const size_t rivals = scanner->kernels->at_most(distances, padded, limit, scanner->found);
    int32_t nearest = scanner->found[0];
    float least = INFINITY;
    for (size_t i = 0; rivals > 1 && i < rivals; i++) {
        const float squared = lp_scanner_exact(scanner, query, (size_t)scanner->found[i]);
        if (squared < least) {
            least = squared;
            nearest = scanner->found[i];
        }
    }
    return nearest;
}

lp_status lp_scan(lp_context *ctx, const lp_rows *queries, const lp_rows *targets,
                  lp_tile_visitor *visit, void *user) {
    LP_SCRATCH(scratch);
    lp_targets packed;
    lp_scanner *scanners;
    LP_TRY(lp_targets_new(ctx, &scratch, targets->count, targets->matrix.columns, &packed));
    LP_TRY(lp_scanners_new(ctx, &scratch, targets->matrix.columns, targets->count, &scanners));
    lp_targets_pack(scanners->kernels, &packed, targets);
#pragma omp parallel for num_threads(ctx->threads) schedule(guided) if (queries->count > LP_TILE)
    for (size_t first = 0; first < queries->count; first += LP_TILE) {
        lp_scanner *scanner = &scanners[omp_get_thread_num()];
        const lp_rows tile = lp_rows_slice(queries, first, lp_min(LP_TILE, queries->count - first));
        lp_scanner_load(scanner, &packed, &tile);
        lp_scanner_measure(scanner, 0, targets->count);
        visit(user, scanner, first);
    }
    return LP_OK;
}

static void record_nearest(void *nearest, lp_scanner *scanner, size_t first) {
    for (size_t i = 0; i < scanner->queries.count; i++)
        ((int32_t *)nearest)[first + i] = lp_scanner_nearest(scanner, i);
}

lp_status lp_nearest(lp_context *ctx, const lp_rows *queries, const lp_rows *targets,
                     int32_t *nearest) {
    return lp_scan(ctx, queries, targets, record_nearest, nearest);
}
