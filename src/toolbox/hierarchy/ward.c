/* Ward's linkage from the clusters' centres, in linear memory. A merge brings no cluster nearer to
 * a third, so all pairs of mutual nearest neighbours can merge at once (Murtagh, 1983), and only
 * those clusters that lost their neighbour look for a new one. */
#include "neighbours/duplicates.h"
#include "neighbours/pairs.h"
#include "toolbox/hierarchy/linkage.h"

#include <math.h>
#include <string.h>

enum { GONE = -1 };

typedef struct cluster {
    int32_t row, size;
    int32_t nearest; /* GONE if it must be looked for. */
    float cost;      /* Half the squared height of that merge. */
} cluster;

/* The living clusters are packed at the front. */
typedef struct forest {
    lp_matrix centres;
    cluster *clusters;
    float *shares; /* One over each size. */
    int32_t *seekers, *places;
    lp_merge *next;
} forest;

static void find_nearest(void *user, const lp_patch *patch) {
    const forest *f = user;
    lp_scanner *scanner = patch->scanner;
    const lp_kernels *kernels = scanner->kernels;
    const size_t padded = lp_round_up(patch->targets, LP_PANEL);
    for (size_t i = 0; i < scanner->queries.count; i++) {
        const size_t own = (size_t)f->seekers[patch->query + i];
        float *distances = lp_scanner_distances(scanner, i);
        cluster *c = &f->clusters[own];
        if (own - patch->target < patch->targets)
            distances[own - patch->target] = INFINITY;
        /* No share is above 1, which rules out most patches without dividing. */
        if (kernels->least(distances, padded) / (1 + f->shares[own]) >= c->cost)
            continue;
        kernels->toolbox->divide(distances, f->shares + patch->target, f->shares[own], padded);
        const float least = kernels->least(distances, padded);
        if (least < c->cost) {
            kernels->at_most(distances, padded, least, scanner->found);
            c->nearest = (int32_t)patch->target + scanner->found[0];
            c->cost = least;
        }
    }
}

static lp_status seek(lp_context *ctx, forest *f, lp_pairs *pairs) {
    const lp_rows living = lp_all_rows(&f->centres);
    lp_rows seekers = {f->centres, f->seekers, 0};
    for (size_t i = 0; i < living.count; i++) {
        f->shares[i] = 1 / (float)f->clusters[i].size;
        if (f->clusters[i].nearest == GONE) {
            f->clusters[i].cost = INFINITY;
            f->seekers[seekers.count++] = (int32_t)i;
        }
    }
    lp_targets_pack(pairs->scanners->kernels, &pairs->targets, &living);
    return lp_pairs_scan(ctx, pairs, &seekers, find_nearest, f);
}

static void merge(forest *f, size_t into, size_t from, float cost) {
    cluster *a = &f->clusters[into], *b = &f->clusters[from];
    float *centre = lp_float_row(&f->centres, into);
    const float *other = lp_float_row(&f->centres, from);
    const float share = (float)b->size / (float)(a->size + b->size);
    for (size_t k = 0; k < f->centres.columns; k++)
        centre[k] += share * (other[k] - centre[k]);
    *f->next++ = (lp_merge){a->row, b->row, sqrt(2 * (double)cost)};
    *a = (cluster){.row = a->row, .size = a->size + b->size, .nearest = GONE};
    *b = (cluster){.nearest = GONE};
}

static void merge_mutual(forest *f) {
    const lp_merge *before = f->next;
    size_t cheapest = 0;
    for (size_t i = 0; i < f->centres.rows; i++) {
        const cluster c = f->clusters[i];
        cheapest = c.cost < f->clusters[cheapest].cost ? i : cheapest;
        if (c.nearest != GONE && f->clusters[c.nearest].nearest == (int32_t)i)
            merge(f, i, (size_t)c.nearest, c.cost);
    }
    if (f->next == before) /* Ties can lead in a circle. */
        merge(f, cheapest, (size_t)f->clusters[cheapest].nearest, f->clusters[cheapest].cost);
}

static void close_ranks(forest *f) {
    size_t count = 0;
    for (size_t i = 0; i < f->centres.rows; i++) {
        f->places[i] = f->clusters[i].nearest == GONE ? GONE : (int32_t)count;
        if (f->clusters[i].size) {
            memmove(lp_row(&f->centres, count), lp_row(&f->centres, i), lp_row_size(&f->centres));
            f->clusters[count++] = f->clusters[i];
        }
    }
    f->centres.rows = count;
    for (cluster *c = f->clusters; c < f->clusters + count; c++)
        c->nearest = c->nearest == GONE ? GONE : f->places[c->nearest];
}

/* Copies of a row merge at once; they would otherwise take a round each. */
static lp_status plant(lp_context *ctx, lp_arena *arena, const lp_matrix *x, forest *f) {
    int32_t *first_of;
    lp_rows distinct;
    lp_moments moments;
    LP_TRY(lp_find_duplicates(ctx, arena, x, &first_of, &distinct));
    LP_TRY(lp_rows_moments(ctx, arena, &distinct, &moments));
    /* Taking off a whole number keeps the ties of whole numbers. */
    for (size_t k = 0; k < x->columns; k++)
        moments.mean[k] = truncf(moments.mean[k]);
    LP_TRY(lp_rows_to_floats(ctx, arena, &distinct, moments.mean, &f->centres));
    LP_NEW(ctx, arena, f->clusters, distinct.count);
    LP_NEW(ctx, arena, f->shares, lp_round_up(distinct.count, LP_PANEL));
    LP_NEW(ctx, arena, f->seekers, distinct.count);
    LP_NEW(ctx, arena, f->places, x->rows);
    for (int32_t row = 0, count = 0; (size_t)row < x->rows; row++)
        if (first_of[row] == row) {
            f->places[row] = count;
            f->clusters[count++] = (cluster){.row = row, .size = 1, .nearest = GONE};
        } else {
            f->clusters[f->places[first_of[row]]].size++;
            *f->next++ = (lp_merge){first_of[row], row, 0};
        }
    return LP_OK;
}

lp_status lp_link_ward(lp_context *ctx, const lp_matrix *x, lp_linkage_kind kind,
                       lp_merge *merges) {
    LP_UNUSED(kind);
    LP_SCRATCH(scratch);
    forest f = {.next = merges};
    LP_TRY(plant(ctx, &scratch, x, &f));
    const lp_rows all = lp_all_rows(&f.centres);
    lp_pairs pairs;
    LP_TRY(lp_pairs_new(ctx, &scratch, &f.centres, &all, &pairs));
    while (f.centres.rows > 1) {
        LP_TRY(lp_progress(ctx, "merging", 1 - pow((double)f.centres.rows / (double)x->rows, 2)));
        LP_TRY(seek(ctx, &f, &pairs));
        merge_mutual(&f);
        close_ranks(&f);
    }
    return LP_OK;
}
