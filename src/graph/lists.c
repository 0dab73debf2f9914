#include "graph/lists.h"

#include "kmeans/centres.h"

#include <omp.h>
#include <string.h>

enum { LIST_SIZE = 200, BLOCK = 1024 };

/* Reorders the centres into a chain, each the nearest that is left. Neighbouring rows then lie
 * close in memory, and mostly in the same thread's share. */
static lp_status chain(lp_context *ctx, lp_arena *arena, const lp_matrix *centres,
                       lp_matrix *chained) {
    const lp_kernels *kernels = lp_kernels_pick();
    LP_SCRATCH(scratch);
    int32_t *order;
    float *squared;
    LP_NEW(ctx, &scratch, order, centres->rows);
    LP_NEW(ctx, &scratch, squared, centres->rows);
    for (size_t i = 0; i < centres->rows; i++)
        order[i] = (int32_t)i;
    for (size_t next = 1; next < centres->rows; next++) {
        lp_row_distances(kernels, centres, (size_t)order[next - 1], order + next,
                         centres->rows - next, squared + next);
        size_t nearest = next;
        for (size_t i = next; i < centres->rows; i++)
            nearest = squared[i] < squared[nearest] ? i : nearest;
        const int32_t found = order[nearest];
        order[nearest] = order[next];
        order[next] = found;
    }
    return lp_rows_copy(ctx, arena, &(lp_rows){*centres, order, centres->rows}, chained);
}

static void drop_empty(lp_lists *lists) {
    lp_groups *groups = &lists->groups;
    size_t kept = 0;
    for (size_t list = 0; list < groups->count; list++)
        if (lp_group_size(groups, list)) {
            memmove(lp_row(&lists->centres, kept), lp_row(&lists->centres, list),
                    lp_row_size(&lists->centres));
            groups->starts[++kept] = groups->starts[list + 1];
        }
    groups->count = lists->centres.rows = kept;
}

lp_status lp_lists_build(lp_context *ctx, lp_arena *arena, const lp_rows *targets,
                         lp_lists *lists) {
    LP_SCRATCH(scratch);
    int32_t *list_of;
    LP_NEW(ctx, &scratch, list_of, targets->count);
    lp_matrix rough;
    LP_TRY(
        lp_rough_centres(ctx, &scratch, targets, lp_ceil_div(targets->count, LIST_SIZE), &rough));
    LP_TRY(chain(ctx, arena, &rough, &lists->centres));
    const lp_rows centres = lp_all_rows(&lists->centres);
    LP_TRY(lp_nearest(ctx, targets, &centres, list_of));
    lp_groups *groups = &lists->groups;
    LP_TRY(lp_groups_build(ctx, arena, list_of, targets->count, centres.count, groups));
    for (size_t i = 0; i < targets->count; i++)
        groups->members[i] = (int32_t)lp_rows_at(targets, (size_t)groups->members[i]);

    drop_empty(lists);
    LP_NEW(ctx, arena, lists->packed, groups->count);
    lists->longest = 0;
    for (size_t list = 0; list < groups->count; list++) {
        const size_t size = lp_group_size(groups, list);
        lists->longest = lp_max(lists->longest, size);
        LP_TRY(lp_targets_new(ctx, arena, size, targets->matrix.columns, &lists->packed[list]));
    }
    const lp_kernels *kernels = lp_kernels_pick();
#pragma omp parallel for num_threads(ctx->threads) schedule(guided)
    for (size_t list = 0; list < groups->count; list++)
        lp_targets_pack(kernels, &lists->packed[list],
                        &(lp_rows){targets->matrix, lp_group_members(groups, list),
                                   lp_group_size(groups, list)});
    return LP_OK;
}

typedef struct search {
    const lp_lists *lists;
    const lp_rows *queries;
    lp_neighbours probes; /* Each query's nearest centres. */
    lp_neighbours *found;
} search;

/* One thread's room. The visits to each list are chained, so that they can fill whole tiles. */
typedef struct workspace {
    lp_scanner *scanner;
    int32_t *last_visit, *earlier_visit, *visitor;
} workspace;

static void record_probes(void *probes, lp_scanner *scanner, size_t first) {
    for (size_t i = 0; i < scanner->queries.count; i++)
        lp_neighbours_gather(probes, first + i, scanner, i, 0);
}

static void search_list(const search *s, workspace *w, size_t list) {
    const lp_targets *targets = &s->lists->packed[list];
    for (int32_t visit = w->last_visit[list]; visit >= 0;) {
        int32_t queries[LP_TILE], rows[LP_TILE];
        size_t count = 0;
        for (; visit >= 0 && count < LP_TILE; visit = w->earlier_visit[visit], count++) {
            queries[count] = w->visitor[visit];
            rows[count] = (int32_t)lp_rows_at(s->queries, (size_t)queries[count]);
        }
        lp_scanner_load(w->scanner, targets, &(lp_rows){s->queries->matrix, rows, count});
        lp_scanner_measure(w->scanner, 0, targets->rows.count);
        for (size_t i = 0; i < count; i++)
            lp_neighbours_gather(s->found, (size_t)queries[i], w->scanner, i,
                                 s->lists->groups.starts[list]);
    }
}

/* Sends some queries to their probes from `first` up to `end`. */
static void probe(const search *s, workspace *w, const int32_t *queries, size_t count, size_t first,
                  size_t end) {
    for (size_t list = 0; list < s->lists->groups.count; list++)
        w->last_visit[list] = -1;
    int32_t visit = 0;
    for (size_t i = 0; i < count; i++)
        for (size_t rank = first; rank < end; rank++, visit++) {
            const int32_t list = s->probes.index[(size_t)queries[i] * s->probes.k + rank];
            w->visitor[visit] = queries[i];
            w->earlier_visit[visit] = w->last_visit[list];
            w->last_visit[list] = visit;
        }
    for (size_t list = 0; list < s->lists->groups.count; list++)
        search_list(s, w, list);
}

/* Orders the queries by their nearest list, so that a block of them visits few lists. */
static lp_status order_queries(lp_context *ctx, lp_arena *arena, const search *s,
                               lp_groups *order) {
    int32_t *home;
    LP_NEW(ctx, arena, home, s->queries->count);
    for (size_t i = 0; i < s->queries->count; i++)
        home[i] = s->probes.index[i * s->probes.k];
    return lp_groups_build(ctx, arena, home, s->queries->count, s->lists->groups.count, order);
}

lp_status lp_lists_search(lp_context *ctx, lp_arena *arena, const lp_lists *lists,
                          const lp_rows *queries, size_t k, size_t probes,
                          lp_neighbours *neighbours) {
    LP_SCRATCH(scratch);
    search s = {.lists = lists, .queries = queries, .found = neighbours};
    const lp_rows centres = lp_all_rows(&lists->centres);
    probes = lp_min(probes, centres.count);
    lp_groups order;
    LP_TRY(lp_neighbours_new(ctx, arena, queries->count, k, neighbours));
    LP_TRY(lp_neighbours_new(ctx, &scratch, queries->count, probes, &s.probes));
    LP_TRY(lp_scan(ctx, queries, &centres, record_probes, &s.probes));
    LP_TRY(order_queries(ctx, &scratch, &s, &order));

    lp_scanner *scanners;
    workspace *workspaces;
    LP_TRY(lp_scanners_new(ctx, &scratch, queries->matrix.columns, lists->longest, &scanners));
    LP_NEW(ctx, &scratch, workspaces, (size_t)ctx->threads);
    for (int thread = 0; thread < ctx->threads; thread++) {
        workspace *w = &workspaces[thread];
        w->scanner = &scanners[thread];
        LP_NEW(ctx, &scratch, w->last_visit, centres.count);
        LP_NEW_GRID(ctx, &scratch, w->earlier_visit, BLOCK, probes);
        LP_NEW_GRID(ctx, &scratch, w->visitor, BLOCK, probes);
    }
#pragma omp parallel for num_threads(ctx->threads) schedule(dynamic)
    for (size_t first = 0; first < queries->count; first += BLOCK) {
        workspace *w = &workspaces[omp_get_thread_num()];
        const size_t count = lp_min(BLOCK, queries->count - first);
        /* The home list comes first: what it finds rules out most of the others' rows. */
        probe(&s, w, order.members + first, count, 0, 1);
        probe(&s, w, order.members + first, count, 1, probes);
    }
    return LP_OK;
}

lp_status lp_lists_nearest(lp_context *ctx, lp_arena *arena, const lp_lists *lists,
                           const lp_rows *queries, lp_neighbours *nearest) {
    enum { PROBES = 4 };
    return lp_lists_search(ctx, arena, lists, queries, 1, PROBES, nearest);
}
