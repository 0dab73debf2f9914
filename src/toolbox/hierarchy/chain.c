/* Complete and average linkage by a chain of nearest neighbours (Benzecri, 1982) on the matrix of
 * distances. A merge changes a column too, and writing one would miss the cache in every line; so a
 * line catches up with the merges only when it is next read. A narrow row's line is not even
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
    float **lines; /* Squared for complete linkage, which only compares them; NULL until needed. */
    float **spare_lines;
    size_t spare_count;
    lp_targets packed;
    step *steps;
    size_t step_count;
    size_t *seen; /* The steps that each line has caught up with. */
    int32_t *sizes, *found;
} table;

static lp_status measure_line(lp_context *ctx, lp_arena *arena, table *t, int32_t row) {
    float values[LP_DEAR_COLUMNS], *line;
    if (t->spare_count)
        line = t->spare_lines[--t->spare_count];
    else
        LP_NEW(ctx, arena, line, t->width);
    lp_panel_distances(t->kernels, &t->packed, 0, t->width,
                       lp_row_floats(t->kernels, &t->packed.rows.matrix, (size_t)row, values), 1,
                       line);
    if (t->average)
        t->kernels->toolbox->roots(line, t->width);
    line[row] = INFINITY;
    t->lines[row] = line;
    return LP_OK;
}

static float *current_line(table *t, int32_t cluster) {
    float *line = t->lines[cluster];
    const step *s = t->steps + t->seen[cluster], *end = t->steps + t->step_count;
    /* Reading the line in order first is far quicker than letting the steps fetch it. */
    if (end - s > 64 && (t->seen[cluster] || !t->packed.panels))
        t->kernels->least(line, t->width);
    for (const bool average = t->average; s < end; s++) {
        const float gone = line[s->gone], kept = line[s->kept];
        line[s->kept] = average       ? s->share * gone + (1 - s->share) * kept
                        : gone > kept ? gone
                                      : kept;
        line[s->gone] = INFINITY;
    }
    t->seen[cluster] = t->step_count;
    return line;
}

static void merge(table *t, int32_t gone, int32_t kept) {
    const float *other = current_line(t, gone);
    float *line = current_line(t, kept);
    const float share = (float)t->sizes[gone] / (float)(t->sizes[gone] + t->sizes[kept]);
    /* Each line is infinite at its own cluster, so the result is at both. */
    if (t->average)
        t->kernels->toolbox->mix(line, 1 - share, other, share, 0, t->width);
    else
        t->kernels->toolbox->raise(line, other, t->width);
    t->sizes[kept] += t->sizes[gone];
    t->sizes[gone] = 0;
    t->spare_lines[t->spare_count++] = t->lines[gone];
    t->steps[t->step_count++] = (step){gone, kept, share};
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
    LP_NEW(ctx, arena, t->lines, x->rows);
    LP_NEW(ctx, arena, t->spare_lines, x->rows);
    LP_NEW(ctx, arena, t->steps, x->rows);
    LP_NEW(ctx, arena, t->seen, x->rows);
    LP_NEW(ctx, arena, t->sizes, x->rows);
    LP_NEW(ctx, arena, t->found, t->width);
    for (size_t row = 0; row < x->rows; row++)
        t->sizes[row] = 1;
    for (size_t row = 0; row < all.rows; row++) {
        t->lines[row] = lp_float_row(&all, row);
        t->lines[row][row] = INFINITY;
    }
    return LP_OK;
}

lp_status lp_link_chain(lp_context *ctx, const lp_matrix *x, lp_linkage_kind kind,
                        lp_merge *merges) {
    LP_SCRATCH(scratch);
    table t = {lp_kernels_pick(), kind == LP_AVERAGE};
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
        if (!t.lines[last])
            LP_TRY(measure_line(ctx, &scratch, &t, last));
        const float *line = current_line(&t, last);
        const float least = t.kernels->least(line, t.width);
        chained[last] = true;
        if (least < line[previous]) {
            t.kernels->at_most(line, t.width, least, t.found);
            /* Only rounding can lead back into the chain, and then its end is as near. */
            if (!chained[t.found[0]]) {
                chain[length++] = t.found[0];
                continue;
            }
        }
        LP_TRY(lp_progress(ctx, "merging", (double)t.step_count / (double)x->rows));
        merges[t.step_count] =
            (lp_merge){previous, last, t.average ? line[previous] : sqrtf(line[previous])};
        merge(&t, previous < last ? previous : last, previous < last ? last : previous);
        chained[last] = chained[previous] = false;
        length -= 2;
    }
    return LP_OK;
}
