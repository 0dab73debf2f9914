/* Greedy k-means++ (Arthur and Vassilvitskii, 2007): for each further centre, draw a few rows in
 * proportion to their squared distance from the centres so far, and keep the one that helps most.
 */
#include "kmeans/kmeans.h"

#include "kmeans/sketch.h"
#include "neighbours/exact.h"

#include <math.h>
#include <string.h>

enum { CHUNK = LP_SKETCH_CHUNK, MOST_TRIALS = 32 };

/* A sketch pays from these sizes on. */
enum { SKETCH_CENTRES = 40, SKETCH_COLUMNS = 64, SKETCH_ROWS = 4000 };

typedef struct seeding {
    const lp_kernels *kernels;
    const lp_matrix *x;
    size_t chunks;
    int32_t *chosen;
    size_t count;

    float *closest;     /* Each row's squared distance to its nearest chosen row... */
    int32_t *owner;     /* ...which is this one of them. */
    double *chunk_sums; /* Of `closest`. */

    int32_t trials[MOST_TRIALS];
    size_t trial_count;
    lp_sketch sketch; /* Has no values if it would not pay. */
    lp_sketch_probe probes[MOST_TRIALS];
    float *gaps;        /* Squared, from each chosen row to each trial. */
    float *would_be;    /* What `closest` would be with each trial: a row a trial. */
    double *trial_sums; /* And `chunk_sums`. */

    /* Narrow rows are packed, and need neither `owner`, `gaps` nor `would_be`. */
    lp_targets packed;
    float points[MOST_TRIALS * LP_DEAR_COLUMNS]; /* The trials' values. */
} seeding;

static double sum(const double *values, size_t count) {
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += values[i];
    return total;
}

/* The first row at which the running sum of `closest` reaches `goal`. */
static int32_t row_reaching(const seeding *s, double goal) {
    size_t chunk = 0;
    for (; chunk + 1 < s->chunks && goal > s->chunk_sums[chunk]; chunk++)
        goal -= s->chunk_sums[chunk];
    size_t row = chunk * CHUNK;
    for (; row + 1 < s->x->rows && goal > s->closest[row]; row++)
        goal -= s->closest[row];
    return (int32_t)row;
}

/* Lists the rows from `first` on that trial `t` may bring nearer to a centre. */
static size_t shortlist(const seeding *s, size_t t, size_t first, size_t size, float *bounds,
                        int32_t *near) {
    size_t count = 0;
    if (s->sketch.values) {
        for (size_t i = 0; i < CHUNK; i++)
            bounds[i] -= s->closest[first + i];
        const size_t found = s->kernels->at_most(bounds, CHUNK, -s->probes[t].norm, near);
        for (; count < found && (size_t)near[count] < size; count++) {
            near[count] += (int32_t)first;
            lp_row_prefetch(s->x, (size_t)near[count]);
        }
        return count;
    }
    /* A trial at least twice as far from the row's centre as the row is cannot be nearer. */
    for (size_t row = first; row < first + size; row++) {
        near[count] = (int32_t)row;
        count += s->gaps[(size_t)s->owner[row] * s->trial_count + t] < 4 * s->closest[row];
    }
    return count;
}

static void try_chunk(const seeding *s, size_t chunk) {
    const size_t rows = s->x->rows, first = chunk * CHUNK, size = lp_min(CHUNK, rows - first);
    float bounds[MOST_TRIALS][CHUNK], squared[CHUNK];
    int32_t near[CHUNK + LP_PAD];
    if (s->sketch.values)
        lp_sketch_compare(s->kernels, &s->sketch, chunk, s->probes, s->trial_count, *bounds);
    for (size_t t = 0; t < s->trial_count; t++) {
        const size_t count = shortlist(s, t, first, size, bounds[t], near);
        float *would_be = s->would_be + t * rows;
        lp_row_distances(s->kernels, s->x, (size_t)s->trials[t], near, count, squared);
        memcpy(would_be + first, s->closest + first, size * sizeof *would_be);
        for (size_t i = 0; i < count; i++)
            would_be[near[i]] = squared[i] < would_be[near[i]] ? squared[i] : would_be[near[i]];
        double total = 0;
#pragma omp simd reduction(+ : total)
        for (size_t row = first; row < first + size; row++)
            total += would_be[row];
        s->trial_sums[t * s->chunks + chunk] = total;
    }
}

static size_t best_trial(const seeding *s) {
    size_t best = 0;
    for (size_t t = 1; t < s->trial_count; t++)
        if (sum(s->trial_sums + t * s->chunks, s->chunks) <
            sum(s->trial_sums + best * s->chunks, s->chunks))
            best = t;
    return best;
}

/* Sums what `closest` would be with each of `count` trials from `trial` on; a single one is taken.
 */
static void try_narrow(const lp_context *ctx, seeding *s, size_t trial, size_t count) {
#pragma omp parallel for num_threads(ctx->threads) if (s->chunks * s->x->columns > 128)
    for (size_t chunk = 0; chunk < s->chunks; chunk++) {
        const size_t first = chunk * CHUNK, size = lp_min(CHUNK, s->x->rows - first);
        const size_t span = lp_round_up(size, LP_PANEL);
        float squared[MOST_TRIALS * CHUNK];
        lp_panel_distances(s->kernels, &s->packed, first, span, s->points + trial * s->x->columns,
                           count, squared);
        if (count == 1)
            s->chunk_sums[chunk] = s->kernels->toolbox->cap(s->closest + first, squared, size);
        for (size_t t = 0; count > 1 && t < count; t++)
            s->trial_sums[t * s->chunks + chunk] =
                s->kernels->toolbox->cap(squared + t * span, s->closest + first, size);
    }
}

static void choose_narrow(const lp_context *ctx, seeding *s) {
    lp_rows_load(s->kernels, &(lp_rows){*s->x, s->trials, s->trial_count}, NULL, s->points,
                 s->x->columns);
    if (s->trial_count > 1)
        try_narrow(ctx, s, 0, s->trial_count);
    const size_t best = best_trial(s);
    try_narrow(ctx, s, best, 1);
    s->chosen[s->count++] = s->trials[best];
}

static void choose_best_trial(const lp_context *ctx, seeding *s) {
    if (s->packed.panels) {
        choose_narrow(ctx, s);
        return;
    }
    for (size_t t = 0; s->sketch.values && t < s->trial_count; t++)
        s->probes[t] = lp_sketch_probe_of(&s->sketch, (size_t)s->trials[t]);
    for (size_t i = 0; !s->sketch.values && i < s->count; i++)
        lp_row_distances(s->kernels, s->x, (size_t)s->chosen[i], s->trials, s->trial_count,
                         s->gaps + i * s->trial_count);
#pragma omp parallel for num_threads(ctx->threads) schedule(guided) if (s->chunks > 1)
    for (size_t chunk = 0; chunk < s->chunks; chunk++)
        try_chunk(s, chunk);

    const size_t best = best_trial(s);
    const float *closest = s->would_be + best * s->x->rows;
    const int32_t newest = (int32_t)s->count;
    for (size_t row = 0; row < s->x->rows; row++)
        s->owner[row] = closest[row] < s->closest[row] ? newest : s->owner[row];
    memcpy(s->closest, closest, s->x->rows * sizeof *closest);
    memcpy(s->chunk_sums, s->trial_sums + best * s->chunks, s->chunks * sizeof *s->chunk_sums);
    s->chosen[s->count++] = s->trials[best];
}

lp_status lp_plusplus(lp_context *ctx, const lp_matrix *x, lp_random *random, int32_t *rows,
                      size_t given, size_t wanted, size_t *count) {
    *count = given;
    if (given == wanted)
        return LP_OK;
    const size_t trials = 2 + (size_t)log((double)wanted);
    seeding s = {.kernels = lp_kernels_pick(),
                 .x = x,
                 .chunks = lp_ceil_div(x->rows, CHUNK),
                 .chosen = rows,
                 .trial_count = 1};
    LP_SCRATCH(scratch);
    if (wanted >= SKETCH_CENTRES && x->columns >= SKETCH_COLUMNS && x->rows >= SKETCH_ROWS)
        LP_TRY(lp_sketch_new(ctx, &scratch, x, &s.sketch));
    LP_NEW_GRID(ctx, &scratch, s.closest, s.chunks, CHUNK);
    LP_NEW(ctx, &scratch, s.chunk_sums, s.chunks);
    if (x->columns < LP_DEAR_COLUMNS) {
        const lp_rows all = lp_all_rows(x);
        LP_TRY(lp_targets_exact(ctx, &scratch, &lp_exact_differences, &all, &s.packed));
    } else {
        LP_NEW(ctx, &scratch, s.owner, x->rows);
        LP_NEW_GRID(ctx, &scratch, s.gaps, wanted, trials);
        LP_NEW_GRID(ctx, &scratch, s.would_be, trials, x->rows);
    }
    LP_NEW_GRID(ctx, &scratch, s.trial_sums, trials, s.chunks);
    for (size_t row = 0; row < x->rows; row++)
        s.closest[row] = INFINITY;

    do {
        s.trials[0] = given ? rows[s.count] : (int32_t)lp_random_below(random, x->rows);
        choose_best_trial(ctx, &s);
    } while (s.count < given);

    s.trial_count = trials;
    while (s.count < wanted) {
        const double potential = sum(s.chunk_sums, s.chunks);
        if (potential == 0)
            break;
        LP_TRY(lp_progress(ctx, "seeding", (double)s.count / (double)wanted));
        for (size_t t = 0; t < trials; t++)
            s.trials[t] = row_reaching(&s, lp_random_unit(random) * potential);
        choose_best_trial(ctx, &s);
    }
    *count = s.count;
    return LP_OK;
}
