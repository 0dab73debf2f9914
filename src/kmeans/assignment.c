#include "kmeans/assignment.h"

#include "kmeans/kmeans.h"
#include "neighbours/exact.h"

#include <math.h>
#include <omp.h>
#include <string.h>

enum {
    CHUNK = 512,
    PLAIN_WORK = 1200,     /* Up to so many centres times columns, narrow rows keep no bounds. */
    MOST_BOUNDS = 75000000 /* 300 MB. */
};

/* One thread's room for a row and a value for each centre. */
typedef struct workspace {
    float *row, *bounds, *squared;
} workspace;

struct lp_assignment {
    const lp_kernels *kernels;
    const lp_matrix *x, *centres;
    int32_t *of_row;
    bool started, has_pins;

    float *upper;  /* On a row's distance to its centre; minus infinity if it is pinned. */
    float *second; /* A lower bound on its distance to any other. */
    /* If not NULL, a lower bound on its distance to each other centre, plus that centre's `drift`
     * at the time. That way a bound needs no update when its centre moves. */
    float *lower;
    float *drift; /* How far each centre has travelled in all. */
    size_t stride;

    lp_targets packed; /* The rows, if they are measured afresh each time. */
    lp_targets targets;
    lp_scanner *scanners;
    workspace *workspaces;
};

lp_status lp_assignment_new(lp_context *ctx, lp_arena *arena, const lp_matrix *x,
                            const lp_matrix *centres, int32_t *of_row, lp_assignment **assignment) {
    lp_assignment *a;
    LP_NEW(ctx, arena, a, 1);
    *a = (lp_assignment){.kernels = lp_kernels_pick(),
                         .x = x,
                         .centres = centres,
                         .of_row = of_row,
                         .stride = lp_round_up(centres->rows, LP_PAD)};
    LP_NEW(ctx, arena, a->upper, x->rows);
    *assignment = a;
    if (x->columns < LP_DEAR_COLUMNS && centres->rows * (x->columns + 2) <= PLAIN_WORK) {
        const lp_rows all = lp_all_rows(x);
        return lp_targets_exact(ctx, arena, &lp_exact_differences, &all, &a->packed);
    }
    LP_NEW(ctx, arena, a->second, x->rows);
    LP_NEW(ctx, arena, a->drift, a->stride);
    if (x->columns >= LP_DEAR_COLUMNS && x->rows * a->stride <= MOST_BOUNDS)
        LP_NEW_GRID(ctx, arena, a->lower, x->rows, a->stride);
    LP_TRY(lp_targets_new(ctx, arena, centres->rows, x->columns, &a->targets));
    LP_TRY(lp_scanners_new(ctx, arena, x->columns, centres->rows, &a->scanners));
    LP_NEW(ctx, arena, a->workspaces, (size_t)ctx->threads);
    for (workspace *w = a->workspaces; w < a->workspaces + ctx->threads; w++) {
        LP_NEW(ctx, arena, w->row, x->columns);
        LP_NEW(ctx, arena, w->bounds, a->stride);
        LP_NEW(ctx, arena, w->squared, a->stride);
    }
    return LP_OK;
}

void lp_assignment_pin(lp_assignment *assignment, size_t row, int32_t cluster) {
    assignment->of_row[row] = cluster;
    assignment->upper[row] = -INFINITY;
    assignment->has_pins = true;
}

static float root(float squared) {
    return sqrtf(squared > 0 ? squared : 0);
}

/* Measures rows against every centre, and starts their bounds afresh. */
static void assign_tile(lp_assignment *a, lp_scanner *scanner, const lp_rows *rows) {
    lp_scanner_load(scanner, &a->targets, rows);
    lp_scanner_measure(scanner, 0, a->centres->rows);
    for (size_t i = 0; i < rows->count; i++) {
        const size_t row = lp_rows_at(rows, i);
        const int32_t nearest = lp_scanner_nearest(scanner, i);
        const float error_bound = scanner->error_bound[i];
        float *distances = lp_scanner_distances(scanner, i);
        a->of_row[row] = nearest;
        a->upper[row] = root(distances[nearest] + error_bound);
        distances[nearest] = INFINITY;
        a->second[row] = root(a->kernels->least(distances, a->stride) - error_bound);
        if (a->lower) {
            float *lower = a->lower + row * a->stride;
#pragma omp simd
            for (size_t c = 0; c < a->stride; c++)
                lower[c] = root(distances[c] - error_bound) + a->drift[c];
        }
    }
}

static float own_squared(const lp_assignment *a, const float *values, size_t row) {
    float squared;
    a->kernels->distances(values, a->centres->values, a->x->columns, &a->of_row[row], 1, &squared);
    return squared;
}

/* Renews `second` from the bounds for each centre, which it leaves in `bounds`. */
static void renew_second(lp_assignment *a, size_t row, float *bounds) {
    a->kernels->subtract(a->lower + row * a->stride, a->drift, a->stride, bounds);
    a->second[row] = a->kernels->least(bounds, a->stride);
}

/* Assigns a row by measuring only the centres that its bounds leave in doubt. False if those are
 * so many that a tile is cheaper. */
static bool assign_by_bounds(lp_assignment *a, workspace *w, int32_t *rivals, size_t row) {
    const float *values = lp_row_floats(a->kernels, a->x, row, w->row);
    float least = own_squared(a, values, row);
    a->upper[row] = sqrtf(least);
    if (a->upper[row] < a->second[row])
        return true;
    if (!a->lower)
        return false;

    renew_second(a, row, w->bounds);
    const size_t count = a->kernels->at_most(w->bounds, a->stride, a->upper[row], rivals);
    if (2 * count > a->centres->rows)
        return false;
    a->kernels->distances(values, a->centres->values, a->x->columns, rivals, count, w->squared);
    float *lower = a->lower + row * a->stride;
    int32_t nearest = a->of_row[row];
    lower[nearest] = a->upper[row] + a->drift[nearest];
    for (size_t i = 0; i < count; i++) {
        lower[rivals[i]] = sqrtf(w->squared[i]) + a->drift[rivals[i]];
        if (w->squared[i] < least || (w->squared[i] == least && rivals[i] < nearest)) {
            least = w->squared[i];
            nearest = rivals[i];
        }
    }
    lower[nearest] = INFINITY;
    a->of_row[row] = nearest;
    a->upper[row] = sqrtf(least);
    renew_second(a, row, w->bounds);
    return true;
}

/* Loosens the rows' bounds by the moves, and lists those that may have a new nearest centre. */
static size_t find_doubtful(lp_assignment *a, workspace *w, const float *moves, float largest_move,
                            size_t first, size_t end, int32_t *doubtful) {
    size_t count = 0;
    for (size_t row = first; row < end; row++) {
        a->upper[row] += moves[a->of_row[row]];
        a->second[row] -= largest_move;
        doubtful[count] = (int32_t)row;
        count += a->upper[row] >= a->second[row];
    }
    if (!a->lower || !a->started)
        return count;
    const lp_matrix lower = {LP_FLOAT, a->x->rows, a->stride, a->lower};
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t row = (size_t)doubtful[i];
        if (i + 4 < count)
            lp_row_prefetch(&lower, (size_t)doubtful[i + 4]);
        renew_second(a, row, w->bounds);
        doubtful[kept] = (int32_t)row;
        kept += a->upper[row] >= a->second[row];
    }
    return kept;
}

static void update_chunk(lp_assignment *a, const float *moves, float largest_move, size_t first) {
    lp_scanner *scanner = &a->scanners[omp_get_thread_num()];
    workspace *w = &a->workspaces[omp_get_thread_num()];
    int32_t rows[CHUNK] = {0};
    const size_t doubtful =
        find_doubtful(a, w, moves, largest_move, first, lp_min(first + CHUNK, a->x->rows), rows);
    size_t in_doubt = 0;
    for (size_t i = 0; i < doubtful; i++) {
        if (a->started && i + 1 < doubtful)
            lp_row_prefetch(a->x, (size_t)rows[i + 1]);
        if (!a->started || !assign_by_bounds(a, w, scanner->found, (size_t)rows[i]))
            rows[in_doubt++] = rows[i];
    }
    for (size_t i = 0; i < in_doubt; i += LP_TILE)
        assign_tile(a, scanner, &(lp_rows){*a->x, rows + i, lp_min(LP_TILE, in_doubt - i)});
}

/* `squared` may be NULL. */
static void assign_packed(const lp_context *ctx, const lp_assignment *a, float *squared) {
    const size_t rows = a->x->rows, columns = a->x->columns, centres = a->centres->rows;
#pragma omp parallel for num_threads(ctx->threads)                                                 \
    schedule(guided, 64) if (rows * centres * (columns + 2) > 1000000)
    for (size_t first = 0; first < rows; first += LP_PANEL) {
        int32_t nearest[LP_PANEL];
        float least[LP_PANEL];
        a->kernels->toolbox->nearest_centres(lp_targets_panel(&a->packed, first), columns,
                                             a->centres->values, centres, nearest, least);
        const size_t count = lp_min(LP_PANEL, rows - first);
        for (size_t i = 0; a->has_pins && i < count; i++)
            if (a->upper[first + i] < 0) {
                float values[LP_DEAR_COLUMNS];
                nearest[i] = a->of_row[first + i];
                least[i] =
                    own_squared(a, lp_row_floats(a->kernels, a->x, first + i, values), first + i);
            }
        memcpy(a->of_row + first, nearest, count * sizeof *nearest);
        if (squared)
            memcpy(squared + first, least, count * sizeof *least);
    }
}

void lp_assignment_update(const lp_context *ctx, lp_assignment *assignment, const float *moves) {
    if (assignment->packed.panels) {
        assign_packed(ctx, assignment, NULL);
        return;
    }
    const size_t rows = assignment->x->rows;
    const lp_rows centres = lp_all_rows(assignment->centres);
    lp_targets_pack(assignment->kernels, &assignment->targets, &centres);
    float largest_move = 0;
    for (size_t c = 0; c < centres.count; c++) {
        assignment->drift[c] += moves[c];
        largest_move = fmaxf(largest_move, moves[c]);
    }
#pragma omp parallel for num_threads(ctx->threads) schedule(dynamic) if (rows > CHUNK)
    for (size_t first = 0; first < rows; first += CHUNK)
        update_chunk(assignment, moves, largest_move, first);
    assignment->started = true;
}

void lp_assignment_measure(const lp_context *ctx, lp_assignment *assignment, float *squared) {
    const lp_matrix *x = assignment->x;
    if (assignment->packed.panels) {
        assign_packed(ctx, assignment, squared);
        return;
    }
#pragma omp parallel for num_threads(ctx->threads) if (x->rows > CHUNK)
    for (size_t row = 0; row < x->rows; row++) {
        float *spare = assignment->workspaces[omp_get_thread_num()].row;
        squared[row] =
            own_squared(assignment, lp_row_floats(assignment->kernels, x, row, spare), row);
    }
}
