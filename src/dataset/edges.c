#include "dataset/edges.h"

#include <stdlib.h>
#include <xxhash.h>

static int by_ends(const void *a, const void *b) {
    const lp_edge *x = a, *y = b;
    if (x->source != y->source)
        return x->source < y->source ? -1 : 1;
    if (x->target != y->target)
        return x->target < y->target ? -1 : 1;
    return (x->weight < y->weight) - (x->weight > y->weight);
}

void lp_edges_tidy(lp_edges *edges) {
    lp_edge *at = edges->at;
    for (size_t i = 0; i < edges->count; i++)
        if (at[i].source > at[i].target)
            at[i] =
                (lp_edge){.source = at[i].target, .target = at[i].source, .weight = at[i].weight};
    qsort(at, edges->count, sizeof *at, by_ends);
    size_t kept = 0;
    for (size_t i = 0; i < edges->count; i++) {
        const bool recurs =
            kept && at[i].source == at[kept - 1].source && at[i].target == at[kept - 1].target;
        if (!recurs && at[i].source != at[i].target && at[i].weight > 0)
            at[kept++] = at[i];
    }
    edges->count = kept;
}

lp_status lp_edges_subset(lp_context *ctx, lp_arena *arena, const lp_edges *edges,
                          const lp_rows *chosen, lp_edges *subset) {
    *subset = (lp_edges){0};
    if (!edges->at)
        return LP_OK;
    LP_SCRATCH(scratch);
    int32_t *after; /* One more than each row's new number, if it has one. */
    LP_NEW(ctx, &scratch, after, chosen->matrix.rows);
    LP_NEW(ctx, arena, subset->at, edges->count);
    for (size_t i = 0; i < chosen->count; i++)
        after[lp_rows_at(chosen, i)] = (int32_t)i + 1;
    for (const lp_edge *e = edges->at; e < edges->at + edges->count; e++)
        if (after[e->source] && after[e->target])
            subset->at[subset->count++] = (lp_edge){.source = after[e->source] - 1,
                                                    .target = after[e->target] - 1,
                                                    .weight = e->weight};
    lp_edges_tidy(subset);
    return LP_OK;
}

uint64_t lp_edges_sum(const lp_edges *edges) {
    return XXH3_64bits(edges->at, edges->count * sizeof *edges->at);
}
