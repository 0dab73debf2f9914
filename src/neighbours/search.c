#include "neighbours/search.h"

#include "neighbours/pairs.h"
#include "neighbours/tree.h"

#include <math.h>
#include <omp.h>

enum { FEW_QUERIES = 200 };

/* From the middle of a box to that of a node. */
static float offset(const lp_tree *tree, size_t node, const float *low, const float *high) {
    const float *own_low = lp_tree_low(tree, node), *own_high = lp_tree_high(tree, node);
    float squared = 0;
    for (size_t k = 0; k < tree->columns; k++) {
        const float gap = own_low[k] + own_high[k] - low[k] - high[k];
        squared += gap * gap;
    }
    return squared;
}

/* Searches for a whole leaf of queries, which lie in a box, a query to a lane. */
static void search_tree(const lp_tree *tree, const lp_shortlists *lists, const float *low,
                        const float *high) {
    const lp_toolbox_kernels *kernels = tree->kernels->toolbox;
    size_t stack[LP_TREE_DEPTH] = {0};
    for (size_t depth = 1; depth;) {
        const size_t at = stack[--depth];
        const lp_node node = tree->nodes[at];
        if (!kernels->box_in_reach(lists, lp_tree_low(tree, at), lp_tree_high(tree, at)))
            continue;
        if (!node.right) {
            kernels->offer_panel(lists, lp_targets_panel(&tree->targets, node.first),
                                 tree->order + node.first, node.count);
            continue;
        }
        const float left = lp_tree_gap(tree, at + 1, low, high),
                    right = lp_tree_gap(tree, node.right, low, high);
        const bool left_first =
            left != right ? left < right
                          : offset(tree, at + 1, low, high) <= offset(tree, node.right, low, high);
        stack[depth + left_first] = at + 1;
        stack[depth + !left_first] = node.right;
        depth += 2;
    }
}

static void search_leaf(const lp_tree *queries, size_t leaf, const lp_tree *targets,
                        lp_shortlists lists, lp_neighbours *neighbours) {
    const lp_node node = queries->nodes[leaf];
    lists.queries = lp_targets_panel(&queries->targets, node.first);
    for (size_t at = 0; at < lists.k * LP_PANEL; at++) {
        lists.squared[at] = at % LP_PANEL < node.count ? INFINITY : 0;
        lists.index[at] = 0;
    }
    search_tree(targets, &lists, lp_tree_low(queries, leaf), lp_tree_high(queries, leaf));
    for (size_t lane = 0; lane < node.count; lane++)
        for (size_t rank = 0; rank < lists.k; rank++) {
            const size_t to = (size_t)queries->order[node.first + lane] * lists.k + rank;
            neighbours->squared[to] = lists.squared[rank * LP_PANEL + lane];
            neighbours->index[to] = lists.index[rank * LP_PANEL + lane];
        }
}

static lp_status by_tree(lp_context *ctx, const lp_matrix *queries, const lp_matrix *targets,
                         lp_neighbours *neighbours) {
    const size_t size = neighbours->k * LP_PANEL;
    LP_SCRATCH(scratch);
    lp_tree to;
    float *squared;
    int32_t *index;
    LP_TRY(lp_tree_build(ctx, &scratch, targets, &to));
    lp_tree from = to;
    if (queries->values != targets->values || queries->rows != targets->rows)
        LP_TRY(lp_tree_build(ctx, &scratch, queries, &from));
    LP_NEW_GRID(ctx, &scratch, squared, (size_t)ctx->threads, size);
    LP_NEW_GRID(ctx, &scratch, index, (size_t)ctx->threads, size);
#pragma omp parallel for num_threads(ctx->threads) schedule(dynamic, 32)
    for (size_t node = 0; node < from.node_count; node++) {
        const size_t own = (size_t)omp_get_thread_num() * size;
        const lp_shortlists lists = {.queries = NULL,
                                     .columns = to.columns,
                                     .k = neighbours->k,
                                     .squared = squared + own,
                                     .index = index + own};
        if (!from.nodes[node].right)
            search_leaf(&from, node, &to, lists, neighbours);
    }
    return LP_OK;
}

static void gather(void *neighbours, const lp_patch *patch) {
    lp_scanner *scanner = patch->scanner;
    const size_t padded = lp_round_up(patch->targets, LP_PANEL);
    for (size_t i = 0, query = patch->query; i < scanner->queries.count; i++, query++) {
        const float *distances = lp_scanner_distances(scanner, i);
        const size_t count = scanner->kernels->at_most(
            distances, padded, lp_neighbours_reach(neighbours, query), scanner->found);
        for (const int32_t *at = scanner->found; at < scanner->found + count; at++)
            lp_neighbours_offer(neighbours, query, (int32_t)patch->target + *at, distances[*at]);
    }
}

lp_status lp_neighbours_search(lp_context *ctx, lp_arena *arena, const lp_matrix *queries,
                               const lp_matrix *targets, size_t k, lp_neighbours *neighbours) {
    LP_TRY(lp_neighbours_new(ctx, arena, queries->rows, k, neighbours));
    if (queries->rows > FEW_QUERIES && lp_tree_pays(targets))
        return by_tree(ctx, queries, targets, neighbours);
    LP_SCRATCH(scratch);
    const lp_rows from = lp_all_rows(queries), to = lp_all_rows(targets);
    lp_pairs pairs;
    LP_TRY(lp_pairs_new(ctx, &scratch, queries, &to, &pairs));
    pairs.stage = "neighbours";
    return lp_pairs_scan(ctx, &pairs, &from, gather, neighbours);
}
