/* Complete and average linkage by a chain of nearest neighbours (Benzecri, 1982) on the matrix of
 * distances. A merge changes a column too, and writing one would miss the cache in every row; so a
 * row catches up with the merges only when it is next read. With few columns, it is not even
 * measured before then, and takes the place of one that is gone. */
#include "kmeans/kmeans.h"
#include "neighbours/pairs.h"
#include "toolbox/hierarchy/linkage.h"

#include <math.h>

/* Cluster `gone` became `share` of cluster `kept`. */
typedef struct step {
    int32_t gone, kept;
    float share;
} step;

typedef struct table {
    const lp_kernels *kernels;
    bool average;
    size_t width;
    float **matrix_rows; /* Squared for complete linkage, which only compares them; NULL until
                            needed. */
    float **spare_rows;
    size_t spare_count;
    lp_targets packed;
    step *steps;
    size_t step_count;
    size_t *seen; /* The steps that each row has caught up with. */
    int32_t *sizes, *found;
} table;

static lp_status measure_row(lp_context *ctx, lp_arena *arena, table *t, int32_t row) {
    float values[LP_DEAR_COLUMNS], *distances;
    if (t->spare_count)
        distances = t->spare_rows[--t->spare_count];
    else
        LP_NEW(ctx, arena, distances, t->width);
    lp_panel_distances(t->kernels, &t->packed, 0, t->width,
                       lp_row_floats(t->kernels, &t->packed.rows.matrix, (size_t)row, values), 1,
                       distances);
    if (t->average)
        t->kernels->toolbox->roots(distances, t->width);
    distances[row] = INFINITY;
    t->matrix_rows[row] = distances;
    return LP_OK;
}

static float *current_row(table *t, int32_t cluster) {
    float *distances = t->matrix_rows[cluster];
    const step *s = t->steps + t->seen[cluster], *end = t->steps + t->step_count;
    /* Reading the row in order first is far quicker than letting the steps fetch it. */
    if (end - s > 64 && (t->seen[cluster] || !t->packed.panels))
        t->kernels->least(distances, t->width);
    for (const bool average = t->average; s < end; s++) {
        const float gone = distances[s->gone], kept = distances[s->kept];
        distances[s->kept] = average       ? s->share * gone + (1 - s->share) * kept
                             : gone > kept ? gone
                                           : kept;
        distances[s->gone] = INFINITY;
    }
    t->seen[cluster] = t->step_count;
    return distances;
}

static void merge(table *t, int32_t gone, int32_t kept) {
    const float *other = current_row(t, gone);
    float *distances = current_row(t, kept);
    const float share = (float)t->sizes[gone] / (float)(t->sizes[gone] + t->sizes[kept]);
    /* Each row is infinite at its own cluster, so the result is at both. */
    if (t->average)
        t->kernels->toolbox->mix(distances, 1 - share, other, share, 0, t->width);
    else
        t->kernels->toolbox->raise(distances, other, t->width);
    t->sizes[kept] += t->sizes[gone];
    t->sizes[gone] = 0;
    t->spare_rows[t->spare_count++] = t->matrix_rows[gone];
    t->steps[t->step_count++] = (step){.gone = gone, .kept = kept, .share = share};
    t->seen[kept] = t->step_count;
}

static lp_status set_up(lp_context *ctx, lp_arena *arena, const lp_matrix *x, table *t) {
    const lp_rows rows = lp_all_rows(x);
    LP_TRY(lp_check_pairs_fit(ctx, x->rows, sizeof(float),
                              t->average ? "average linkage" : "complete linkage",
                              "`linkage=ward`, `linkage=single` or `neighbors=10`"));
    lp_matrix all = {0};
    LP_TRY(x->columns < LP_DEAR_COLUMNS
               ? lp_targets_exact(ctx, arena, &lp_exact_differences, &rows, &t->packed)
               : lp_pairs_matrix(ctx, arena, &rows, t->average, &all));
    t->width = lp_round_up(x->rows, LP_PANEL);
    LP_NEW(ctx, arena, t->matrix_rows, x->rows);
    LP_NEW(ctx, arena, t->spare_rows, x->rows);
    LP_NEW(ctx, arena, t->steps, x->rows);
    LP_NEW(ctx, arena, t->seen, x->rows);
    LP_NEW(ctx, arena, t->sizes, x->rows);
    LP_NEW(ctx, arena, t->found, t->width);
    for (size_t row = 0; row < x->rows; row++)
        t->sizes[row] = 1;
    for (size_t row = 0; row < all.rows; row++) {
        t->matrix_rows[row] = lp_float_row(&all, row);
        t->matrix_rows[row][row] = INFINITY;
    }
    return LP_OK;
}

lp_status lp_link_chain(lp_context *ctx, const lp_matrix *x, lp_linkage_kind kind,
                        lp_merge *merges) {
    LP_SCRATCH(scratch);
    table t = {.kernels = lp_kernels_pick(), .average = kind == LP_AVERAGE};
    int32_t *chain, first = 0;
    bool *chained;
    LP_TRY(set_up(ctx, &scratch, x, &t));
    LP_NEW(ctx, &scratch, chain, x->rows);
    LP_NEW(ctx, &scratch, chained, x->rows);
    for (size_t length = 0; t.step_count + 1 < x->rows;) {
        while (!t.sizes[first])
            first++;
        if (!length)
            chain[length++] = first;
        const int32_t last = chain[length - 1], previous = length > 1 ? chain[length - 2] : last;
        if (!t.matrix_rows[last])
            LP_TRY(measure_row(ctx, &scratch, &t, last));
        const float *distances = current_row(&t, last);
        const float least = t.kernels->least(distances, t.width);
        chained[last] = true;
        if (least < distances[previous]) {
            t.kernels->at_most(distances, t.width, least, t.found);
            /* Only rounding can lead back into the chain, and then its end is as near. */
            if (!chained[t.found[0]]) {
                chain[length++] = t.found[0];
                continue;
            }
        }
        LP_TRY(lp_progress(ctx, "merging", (double)t.step_count / (double)x->rows));
        merges[t.step_count] = (lp_merge){
            previous, last, t.average ? distances[previous] : sqrtf(distances[previous])};
        merge(&t, previous < last ? previous : last, previous < last ? last : previous);
        chained[last] = chained[previous] = false;
        length -= 2;
    }
    return LP_OK;
}
