/* Agglomeration along a neighbour graph. When two clusters merge, their links to a third become
 * one. As in scikit-learn, complete and average linkage then judge by links alone. */
#include "base/sets.h"
#include "kernels/rows.h"
#include "kernels/toolbox.h"
#include "toolbox/hierarchy/linkage.h"

#include <math.h>

enum { NONE = -1 };

/* Link e has the ends 2 e and 2 e + 1, each in the list of its cluster. */
typedef struct end {
    int32_t cluster; /* NONE once the link is gone. */
    int32_t next;
    float height;
} end;

typedef struct web {
    const lp_kernels *kernels;
    lp_linkage_kind kind;
    end *ends;
    int32_t *heads, *sizes;
    int32_t *met; /* During a merge, the end that leads to each cluster. */
    lp_matrix centres;
    /* A tournament over the clusters, each at a height that its lowest link had. No link is lower
     * than both of its clusters. */
    size_t leaves;
    float *heights;
    int32_t *winners;
} web;

static void set_height(web *w, int32_t at, float height) {
    w->ends[at].height = w->ends[at ^ 1].height = height;
}

static void enter(web *w, int32_t cluster, float height) {
    w->heights[cluster] = height;
    for (size_t node = (w->leaves + (size_t)cluster) / 2; node; node /= 2) {
        const int32_t left = w->winners[2 * node], right = w->winners[2 * node + 1];
        const int32_t winner = w->heights[right] < w->heights[left] ? right : left;
        if (winner == w->winners[node] && winner != cluster)
            return;
        w->winners[node] = winner;
    }
}

/* Drops the dead ends from a cluster's list, enters its lowest link, and returns that link. */
static int32_t renew(web *w, int32_t cluster) {
    int32_t lowest = NONE;
    float least = INFINITY;
    for (int32_t *at = &w->heads[cluster]; *at != NONE;) {
        end *e = &w->ends[*at];
        if (e->cluster == NONE) {
            *at = e->next;
            continue;
        }
        lowest = e->height < least ? *at : lowest;
        least = e->height < least ? e->height : least;
        at = &e->next;
    }
    if (least != w->heights[cluster])
        enter(w, cluster, least);
    return lowest;
}

static float ward_height(const web *w, int32_t a, int32_t b) {
    float squared;
    lp_row_distances(w->kernels, &w->centres, (size_t)a, &b, 1, &squared);
    return sqrtf(2 * squared / (1 / (float)w->sizes[a] + 1 / (float)w->sizes[b]));
}

/* Hands the links of `gone` to `kept`, of which it is the given share. */
static void hand_over(web *w, int32_t gone, int32_t kept, float share) {
    end *ends = w->ends;
    for (int32_t at = w->heads[kept]; at != NONE; at = ends[at].next)
        if (ends[at].cluster != NONE)
            w->met[ends[at ^ 1].cluster] = at;
    for (int32_t at = w->heads[gone], next; at != NONE; at = next) {
        next = ends[at].next;
        if (ends[at].cluster == NONE)
            continue;
        const int32_t other = ends[at ^ 1].cluster, duplicate = w->met[other];
        if (ends[duplicate].cluster == kept && ends[duplicate ^ 1].cluster == other) {
            const float a = ends[duplicate].height, b = ends[at].height;
            set_height(w, duplicate, w->kind == LP_AVERAGE ? a + share * (b - a) : fmaxf(a, b));
            ends[at].cluster = ends[at ^ 1].cluster = NONE;
        } else {
            ends[at] = (end){.cluster = kept, .next = w->heads[kept], .height = ends[at].height};
            w->heads[kept] = at;
        }
    }
}

static void merge(web *w, int32_t link) {
    const int32_t kept = w->ends[link].cluster, gone = w->ends[link ^ 1].cluster;
    w->ends[link].cluster = w->ends[link ^ 1].cluster = NONE;
    w->sizes[kept] += w->sizes[gone];
    const float share = (float)w->sizes[gone] / (float)w->sizes[kept];
    hand_over(w, gone, kept, share);
    if (w->kind == LP_WARD) {
        w->kernels->toolbox->mix(lp_float_row(&w->centres, (size_t)kept), 1 - share,
                                 lp_float_row(&w->centres, (size_t)gone), share, 0,
                                 w->centres.columns);
        for (int32_t at = w->heads[kept]; at != NONE; at = w->ends[at].next)
            if (w->ends[at].cluster != NONE)
                set_height(w, at, ward_height(w, kept, w->ends[at ^ 1].cluster));
    }
    enter(w, gone, INFINITY);
    renew(w, kept);
}

static lp_status spin(lp_context *ctx, lp_arena *arena, const lp_matrix *x, const lp_links *links,
                      web *w) {
    const lp_rows rows = lp_all_rows(x);
    if (links->count > INT32_MAX / 2)
        return LP_FAIL(ctx, LP_BAD_INPUT, "the graph has too many links; lower `neighbors`");
    LP_NEW_GRID(ctx, arena, w->ends, links->count, 2);
    LP_NEW(ctx, arena, w->heads, x->rows);
    LP_NEW(ctx, arena, w->sizes, x->rows);
    LP_NEW(ctx, arena, w->met, x->rows);
    LP_NEW(ctx, arena, w->heights, x->rows);
    LP_NEW_GRID(ctx, arena, w->winners, x->rows, 2);
    if (w->kind == LP_WARD)
        LP_TRY(lp_rows_to_floats(ctx, arena, &rows, NULL, &w->centres));
    for (size_t row = 0; row < x->rows; row++) {
        w->heads[row] = NONE;
        w->sizes[row] = 1;
        w->heights[row] = INFINITY;
        w->winners[x->rows + row] = (int32_t)row;
    }
    for (size_t node = x->rows - 1; node; node--)
        w->winners[node] = w->winners[2 * node];
    for (int32_t at = 0; (size_t)at < 2 * links->count; at++) {
        const lp_link_pair pair = links->at[at / 2];
        const int32_t cluster = at % 2 ? pair.b : pair.a;
        w->ends[at] =
            (end){.cluster = cluster, .next = w->heads[cluster], .height = sqrtf(pair.squared)};
        w->heads[cluster] = at;
    }
    for (size_t row = 0; row < x->rows; row++)
        renew(w, (int32_t)row);
    return LP_OK;
}

/* Kruskal's algorithm. */
static lp_status link_shortest(lp_context *ctx, size_t rows, const lp_links *links,
                               lp_merge *merges) {
    LP_SCRATCH(scratch);
    lp_merge *all;
    int32_t *parents;
    LP_NEW(ctx, &scratch, all, links->count);
    LP_TRY(lp_sets_new(ctx, &scratch, rows, &parents));
    for (size_t i = 0; i < links->count; i++)
        all[i] = (lp_merge){links->at[i].a, links->at[i].b, sqrtf(links->at[i].squared)};
    LP_TRY(lp_merges_sort(ctx, all, links->count));
    for (size_t i = 0; i < links->count; i++)
        if (lp_sets_join(parents, all[i].a, all[i].b))
            *merges++ = all[i];
    return LP_OK;
}

lp_status lp_link_graph(lp_context *ctx, const lp_matrix *x, const lp_links *links,
                        lp_linkage_kind kind, lp_merge *merges) {
    if (kind == LP_SINGLE)
        return link_shortest(ctx, x->rows, links, merges);
    LP_SCRATCH(scratch);
    web w = {.kernels = lp_kernels_pick(), .kind = kind, .leaves = x->rows};
    LP_TRY(spin(ctx, &scratch, x, links, &w));
    for (size_t done = 0; done < x->rows - links->parts;) {
        const int32_t cluster = w.winners[1], link = renew(&w, cluster);
        if (w.winners[1] != cluster)
            continue;
        if (done % 1024 == 0)
            LP_TRY(lp_progress(ctx, "merging", (double)done / (double)x->rows));
        merges[done++] = (lp_merge){cluster, w.ends[link ^ 1].cluster, w.ends[link].height};
        merge(&w, link);
    }
    return LP_OK;
}
