#include "neighbours/search.h"

#include "neighbours/pairs.h"
#include "neighbours/tree.h"

#include <omp.h>

enum { CHUNK = 256, FEW_QUERIES = 200 };

static void search_leaf(const lp_tree *tree, size_t leaf, const float *point, size_t query,
                        lp_neighbours *neighbours) {
    const lp_node node = tree->nodes[leaf];
    float squared[LP_PANEL];
    lp_tree_measure(tree, leaf, point, squared);
    uint32_t near =
        tree->kernels->toolbox->panel_at_most(squared, lp_neighbours_reach(neighbours, query));
    for (near &= UINT32_MAX >> (LP_PANEL - node.count); near; near &= near - 1) {
        const size_t lane = (size_t)__builtin_ctz(near);
        lp_neighbours_offer(neighbours, query, tree->order[node.first + lane], squared[lane]);
    }
}

static void search_tree(const lp_tree *tree, const float *point, size_t query,
                        lp_neighbours *neighbours) {
    struct visit {
        size_t node;
        float gap;
    } stack[LP_TREE_DEPTH], at = {0, 0};
    for (size_t depth = 0;; at = stack[--depth]) {
        /* Among copies of the query, any k will do; looking at all would take quadratic time. */
        const float reach = lp_neighbours_reach(neighbours, query);
        while (at.gap < reach && tree->nodes[at.node].right) {
            const size_t right = tree->nodes[at.node].right;
            const struct visit sides[2] = {
                {at.node + 1, lp_tree_gap(tree, at.node + 1, point, point)},
                {right, lp_tree_gap(tree, right, point, point)}};
            const bool nearer = sides[1].gap < sides[0].gap;
            stack[depth++] = sides[!nearer];
            at = sides[nearer];
        }
        if (at.gap < reach)
            search_leaf(tree, at.node, point, query, neighbours);
        if (!depth)
            return;
    }
}

static lp_status by_tree(lp_context *ctx, const lp_matrix *queries, const lp_matrix *targets,
                         lp_neighbours *neighbours) {
    const size_t stride = lp_round_up(queries->columns, LP_PAD);
    LP_SCRATCH(scratch);
    lp_tree tree;
    float *spare;
    LP_TRY(lp_tree_build(ctx, &scratch, targets, &tree));
    LP_NEW_GRID(ctx, &scratch, spare, (size_t)ctx->threads, stride);
    /* In the tree's order, one query's path is much like the last one's. */
    const bool same = queries->values == targets->values && queries->rows == targets->rows;
#pragma omp parallel for num_threads(ctx->threads) schedule(dynamic, CHUNK)
    for (size_t i = 0; i < queries->rows; i++) {
        const size_t query = same ? (size_t)tree.order[i] : i;
        float *room = spare + (size_t)omp_get_thread_num() * stride;
        search_tree(&tree, lp_row_floats(tree.kernels, queries, query, room), query, neighbours);
    }
    return LP_OK;
}

static void gather(void *neighbours, const lp_patch *patch) {
    lp_scanner *scanner = patch->scanner;
    const size_t padded = lp_round_up(patch->targets, LP_PANEL);
    for (size_t i = 0, query = patch->query; i < scanner->queries.count; i++, query++) {
        const float *line = lp_scanner_line(scanner, i);
        const size_t count = scanner->kernels->at_most(
            line, padded, lp_neighbours_reach(neighbours, query), scanner->found);
        for (const int32_t *at = scanner->found; at < scanner->found + count; at++)
            lp_neighbours_offer(neighbours, query, (int32_t)patch->target + *at, line[*at]);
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
