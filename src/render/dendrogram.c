#include "render/dendrogram.h"

#include "base/sets.h"
#include "render/page.h"

#include <math.h>
#include <string.h>

enum { MOST_LEAVES = 80, POINTS = 6 /* Of a merge: two stems and a bar. */ };

/* The leaves come first, and then a branch for each merge. */
typedef struct branch {
    size_t left, right, leaves, first_leaf;
    double place, height;
    int32_t colour;
} branch;

/* Returns the number of branches; the last is the root. */
static size_t grow(const lp_partition *p, const int32_t *colours, int32_t *parents,
                   size_t *branch_of, branch *branches) {
    const size_t hidden = p->rows - lp_min(p->rows, MOST_LEAVES);
    for (size_t i = 0; i < hidden; i++)
        lp_sets_join(parents, p->merges[i].a, p->merges[i].b);
    size_t count = 0;
    for (size_t row = 0; row < p->rows; row++)
        if (parents[row] == (int32_t)row) {
            branch_of[row] = count;
            branches[count++] = (branch){.leaves = 1, .colour = colours[row]};
        }
    for (size_t i = hidden; i + 1 < p->rows; i++) {
        const lp_merge merge = p->merges[i];
        const size_t left = branch_of[lp_sets_root(parents, merge.a)];
        const size_t right = branch_of[lp_sets_root(parents, merge.b)];
        branches[count] =
            (branch){.left = left,
                     .right = right,
                     .leaves = branches[left].leaves + branches[right].leaves,
                     .height = merge.height,
                     .colour = i < p->rows - p->clusters ? colours[merge.a] : LP_NOISE};
        lp_sets_join(parents, merge.a, merge.b);
        branch_of[lp_sets_root(parents, merge.a)] = count++;
    }
    return count;
}

lp_status lp_dendrogram_write(lp_context *ctx, FILE *stream, const lp_partition *partition,
                              const int32_t *colours, double width) {
    LP_SCRATCH(scratch);
    int32_t *parents, paints[MOST_LEAVES * POINTS / 2], *paint = paints;
    size_t *branch_of, points = 0;
    branch branches[2 * MOST_LEAVES] = {0};
    double x[MOST_LEAVES * POINTS], y[MOST_LEAVES * POINTS];
    LP_TRY(lp_sets_new(ctx, &scratch, partition->rows, &parents));
    LP_NEW(ctx, &scratch, branch_of, partition->rows);
    const size_t count = grow(partition, colours, parents, branch_of, branches);
    for (size_t at = count; at-- > (count + 1) / 2;) {
        const branch b = branches[at];
        branches[b.left].first_leaf = b.first_leaf;
        branches[b.right].first_leaf = b.first_leaf + branches[b.left].leaves;
    }
    for (branch *b = branches; b < branches + count; b++) {
        const branch left = branches[b->left], right = branches[b->right];
        b->place = b->leaves == 1 ? (double)b->first_leaf : (left.place + right.place) / 2;
        if (b->leaves == 1)
            continue;
        memcpy(
            x + points,
            (double[]){left.place, left.place, right.place, right.place, left.place, right.place},
            POINTS * sizeof *x);
        memcpy(y + points,
               (double[]){left.height, b->height, right.height, b->height, b->height, b->height},
               POINTS * sizeof *y);
        points += POINTS;
        *paint++ = left.colour;
        *paint++ = right.colour;
        *paint++ = b->colour;
    }
    const lp_series series = {
        .mark = LP_MARK_SEGMENTS, .count = points, .x = x, .y = y, .classes = paints};
    const char *title;
    LP_TRY(lp_format(ctx, &scratch, &title, "The last %zu merges", count / 2));
    return lp_page_plot(ctx, stream,
                        &(lp_plot){.title = title,
                                   .x = {.bare = true},
                                   .y = {.title = "Height"},
                                   .series = &series,
                                   .series_count = 1,
                                   .width = width,
                                   .height = 320});
}
