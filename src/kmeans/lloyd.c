/* Lloyd's iteration. The clusters' sums are kept in doubles and updated from the rows that moved.
 */
#include "kmeans/kmeans.h"

#include "kernels/rows.h"
#include "kmeans/assignment.h"

#include <math.h>
#include <omp.h>
#include <string.h>

enum { PARTS = 8 };
enum { CHUNK = 16 }; /* Rows that are compared at once; most chunks have no move. */

typedef struct lloyd {
    const lp_kernels *kernels;
    const lp_matrix *x;
    lp_clusters *clusters;
    lp_assignment *assignment;
    int32_t *counted_in; /* The cluster whose sum holds each row, or -1. */
    int32_t *moved;
    double *sums;
    size_t *sizes;
    float *moves;
    float *spare; /* A row for each thread. */
    size_t stride;
} lloyd;

static inline void add_row(const lloyd *l, size_t row, int32_t cluster, int sign, size_t thread) {
    const size_t columns = l->x->columns;
    if (columns < 8) {
        for (size_t k = 0; k < columns; k++)
            l->sums[(size_t)cluster * columns + k] += sign * (double)lp_value(l->x, row, k);
        return;
    }
    float *spare = l->spare + thread * l->stride;
    l->kernels->add_scaled(lp_row_floats(l->kernels, l->x, row, spare), columns, sign,
                           l->sums + (size_t)cluster * columns);
}

static size_t list_part(const lloyd *l, size_t from, size_t to) {
    const int32_t *of_row = l->clusters->of_row;
    size_t count = 0;
    for (size_t first = from; first < to; first += CHUNK) {
        const size_t end = lp_min(first + CHUNK, to);
        if (end == first + CHUNK &&
            memcmp(of_row + first, l->counted_in + first, CHUNK * sizeof *of_row) == 0)
            continue;
        for (size_t row = first; row < end; row++) {
            l->moved[from + count] = (int32_t)row;
            count += of_row[row] != l->counted_in[row];
        }
    }
    return count;
}

/* Lists the rows whose cluster is not the one that counts them. */
static size_t list_moves(const lp_context *ctx, const lloyd *l) {
    const size_t rows = l->x->rows;
    size_t counts[PARTS], count = 0;
#pragma omp parallel for num_threads(ctx->threads) if (rows > 100000)
    for (size_t part = 0; part < PARTS; part++)
        counts[part] = list_part(l, part * rows / PARTS, (part + 1) * rows / PARTS);
    for (size_t part = 0; part < PARTS; count += counts[part++])
        memmove(l->moved + count, l->moved + part * rows / PARTS, counts[part] * sizeof *l->moved);
    return count;
}

/* Brings the sums up to date with the assignment, and returns how many rows changed cluster. */
static size_t count_moves(const lp_context *ctx, lloyd *l) {
    const int32_t *of_row = l->clusters->of_row;
    const size_t count = list_moves(ctx, l);

    /* Each cluster belongs to one thread, which adds its rows in order. */
#pragma omp parallel num_threads(ctx->threads) if (l->x->columns >= 32 && count >= 256)
    {
        const size_t threads = (size_t)omp_get_num_threads(), own = (size_t)omp_get_thread_num();
        const int32_t first = (int32_t)(own * l->clusters->centres.rows / threads);
        const int32_t end = (int32_t)((own + 1) * l->clusters->centres.rows / threads);
        for (size_t i = 0; i < count; i++) {
            const size_t row = (size_t)l->moved[i];
            __builtin_prefetch(lp_row(l->x, (size_t)l->moved[lp_min(i + 12, count - 1)]));
            if (of_row[row] >= first && of_row[row] < end)
                add_row(l, row, of_row[row], 1, own);
            if (l->counted_in[row] >= first && l->counted_in[row] < end)
                add_row(l, row, l->counted_in[row], -1, own);
        }
    }
    for (size_t i = 0; i < count; i++) {
        const int32_t row = l->moved[i];
        if (l->counted_in[row] >= 0)
            l->sizes[l->counted_in[row]]--;
        l->sizes[of_row[row]]++;
        l->counted_in[row] = of_row[row];
    }
    return count;
}

/* Gives each empty cluster the row that lies farthest from its centre. The next assignment finds
 * that row there by itself. */
static void refill_empty(const lp_context *ctx, lloyd *l) {
    float *squared = l->clusters->squared;
    bool measured = false;
    for (size_t empty = 0; empty < l->clusters->centres.rows; empty++) {
        if (l->sizes[empty])
            continue;
        if (!measured)
            lp_assignment_measure(ctx, l->assignment, squared);
        measured = true;
        size_t farthest = 0;
        float most = 0;
        for (size_t row = 0; row < l->x->rows; row++)
            if (squared[row] > most && l->sizes[l->counted_in[row]] > 1) {
                most = squared[row];
                farthest = row;
            }
        if (most == 0)
            return;
        add_row(l, farthest, l->counted_in[farthest], -1, 0);
        l->sizes[l->counted_in[farthest]]--;
        add_row(l, farthest, (int32_t)empty, 1, 0);
        l->sizes[empty]++;
        l->counted_in[farthest] = (int32_t)empty;
    }
}

/* Moves each centre to its rows' mean, and returns the sum of the squared moves. */
static double move_centres(lloyd *l) {
    const lp_matrix *centres = &l->clusters->centres;
    double total = 0;
    for (size_t c = 0; c < centres->rows; c++) {
        float *centre = lp_float_row(centres, c);
        const double *sums = l->sums + c * centres->columns;
        float squared = 0;
        if (l->sizes[c]) {
            const double share = 1 / (double)l->sizes[c];
#pragma omp simd reduction(+ : squared)
            for (size_t k = 0; k < centres->columns; k++) {
                const float mean = (float)(sums[k] * share);
                squared += (mean - centre[k]) * (mean - centre[k]);
                centre[k] = mean;
            }
        }
        l->moves[c] = sqrtf(squared);
        total += squared;
    }
    return total;
}

static lp_status mean_variance(lp_context *ctx, const lp_matrix *x, double *variance) {
    LP_SCRATCH(scratch);
    const lp_rows rows = lp_all_rows(x);
    lp_moments moments;
    LP_TRY(lp_rows_moments(ctx, &scratch, &rows, &moments));
    *variance = 0;
    for (size_t k = 0; k < x->columns; k++)
        *variance += moments.variance[k] / (double)x->columns;
    return LP_OK;
}

lp_status lp_lloyd(lp_context *ctx, const lp_matrix *x, const lp_kmeans_options *options,
                   lp_clusters *clusters) {
    const size_t count = clusters->centres.rows;
    lloyd l = {.kernels = lp_kernels_pick(),
               .x = x,
               .clusters = clusters,
               .stride = lp_round_up(x->columns, LP_PAD)};
    LP_SCRATCH(scratch);
    LP_NEW(ctx, &scratch, l.counted_in, x->rows);
    LP_NEW(ctx, &scratch, l.moved, x->rows);
    LP_NEW_GRID(ctx, &scratch, l.sums, count, x->columns);
    LP_NEW(ctx, &scratch, l.sizes, count);
    LP_NEW(ctx, &scratch, l.moves, count);
    LP_NEW_GRID(ctx, &scratch, l.spare, (size_t)ctx->threads, l.stride);
    LP_TRY(
        lp_assignment_new(ctx, &scratch, x, &clusters->centres, clusters->of_row, &l.assignment));
    for (size_t row = 0; row < x->rows; row++)
        l.counted_in[row] = -1;
    for (size_t i = 0; i < options->anchor_count; i++)
        lp_assignment_pin(l.assignment, (size_t)options->anchors[i], (int32_t)i);
    double variance;
    LP_TRY(mean_variance(ctx, x, &variance));

    lp_assignment_update(ctx, l.assignment, l.moves);
    clusters->converged = false;
    for (clusters->iterations = 0;
         !clusters->converged && clusters->iterations < options->max_iterations;
         clusters->iterations++) {
        const size_t moved = count_moves(ctx, &l);
        /* The rows that move thin out about geometrically. */
        LP_TRY(lp_progress(ctx, "clustering", 1 - log1p((double)moved) / log1p((double)x->rows)));
        refill_empty(ctx, &l);
        clusters->converged = move_centres(&l) <= options->tolerance * variance;
        lp_assignment_update(ctx, l.assignment, l.moves);
    }

    lp_assignment_measure(ctx, l.assignment, clusters->squared);
    clusters->inertia = 0;
    for (size_t row = 0; row < x->rows; row++)
        clusters->inertia += clusters->squared[row];
    return LP_OK;
}
