#include "neighbours/tree.h"

#include <math.h>
#include <string.h>

enum { SAMPLE = 12 };

typedef struct builder {
    const lp_matrix *x;
    lp_tree *tree;
    uint64_t *keys; /* A value's bits above its row, so that no two are equal. */
} builder;

static uint64_t make_key(float value, uint32_t row) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (uint64_t)(bits ^ (-(bits >> 31) | 1U << 31)) << 32 | row;
}

static void swap(uint64_t *a, uint64_t *b) {
    const uint64_t kept = *a;
    *a = *b;
    *b = kept;
}

/* Moves the `wanted` least keys to the front: quickselect, with no branch on the keys. */
static void select_least(uint64_t *keys, size_t count, size_t wanted) {
    for (uint64_t state = 1; wanted && wanted < count;) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        const size_t third = count / 3, at = (state >> 32) * third >> 32;
        uint64_t *a = keys + at, *b = a + third, *c = b + third;
        swap((*a < *b) == (*b < *c) ? b : (*a < *b) == (*a < *c) ? c : a, keys + count - 1);
        const uint64_t pivot = keys[count - 1];
        size_t below = 0;
        for (size_t i = 0; i < count; i++) {
            const uint64_t key = keys[i];
            swap(keys + i, keys + below);
            below += key <= pivot;
        }
        if (below > wanted) {
            count = below - 1;
        } else {
            keys += below;
            count -= below;
            wanted -= below;
        }
    }
}

static size_t widest_column(const lp_matrix *x, const uint64_t *keys, size_t count) {
    size_t widest = 0;
    float most = 0;
    for (size_t k = 0; k < x->columns; k++) {
        float low = INFINITY, high = -INFINITY;
        for (size_t i = 0; i < SAMPLE; i++) {
            const float value = lp_value(x, (uint32_t)keys[i * (count - 1) / (SAMPLE - 1)], k);
            low = value < low ? value : low;
            high = value > high ? value : high;
        }
        widest = high - low > most ? k : widest;
        most = high - low > most ? high - low : most;
    }
    return widest;
}

/* Halves a node's rows between its children, and theirs in turn if `deep`. */
static void split(const builder *b, size_t at, bool deep) {
    lp_node *node = &b->tree->nodes[at];
    if (node->count <= LP_PANEL)
        return;
    const uint32_t left_leaves = (uint32_t)lp_ceil_div(node->count, 2 * (size_t)LP_PANEL);
    const uint32_t left = left_leaves * LP_PANEL;
    uint64_t *keys = b->keys + node->first;
    const lp_matrix x = *b->x;
    const size_t count = node->count, column = widest_column(&x, keys, count);
    for (size_t i = 0; i < count; i++)
        keys[i] = make_key(lp_value(&x, (uint32_t)keys[i], column), (uint32_t)keys[i]);
    select_least(keys, count, left);
    node->right = (uint32_t)at + 2 * left_leaves;
    b->tree->nodes[at + 1] = (lp_node){.first = node->first, .count = left};
    b->tree->nodes[node->right] =
        (lp_node){.first = node->first + left, .count = node->count - left};
    if (deep) {
        split(b, at + 1, true);
        split(b, node->right, true);
    }
}

static void find_box(const lp_tree *tree, size_t at) {
    const lp_node node = tree->nodes[at];
    float *low = lp_tree_low(tree, at), *high = lp_tree_high(tree, at);
    for (size_t k = 0; k < tree->columns; k++) {
        float least = INFINITY, most = -INFINITY;
        if (node.right) {
            least = fminf(lp_tree_low(tree, at + 1)[k], lp_tree_low(tree, node.right)[k]);
            most = fmaxf(lp_tree_high(tree, at + 1)[k], lp_tree_high(tree, node.right)[k]);
        } else {
            const float *values = lp_targets_panel(&tree->targets, node.first) + k * LP_PANEL;
#pragma omp simd reduction(min : least) reduction(max : most)
            for (size_t i = 0; i < node.count; i++) {
                least = values[i] < least ? values[i] : least;
                most = values[i] > most ? values[i] : most;
            }
        }
        low[k] = least;
        high[k] = most;
    }
}

lp_status lp_tree_build(lp_context *ctx, lp_arena *arena, const lp_matrix *x, lp_tree *tree) {
    LP_SCRATCH(scratch);
    builder b = {.x = x, .tree = tree};
    *tree = (lp_tree){.kernels = lp_kernels_pick(),
                      .columns = x->columns,
                      .node_count = 2 * lp_ceil_div(x->rows, LP_PANEL) - 1};
    LP_NEW(ctx, &scratch, b.keys, x->rows);
    LP_NEW(ctx, arena, tree->nodes, tree->node_count);
    LP_NEW_GRID(ctx, arena, tree->boxes, tree->node_count, 2 * x->columns);
    LP_NEW(ctx, arena, tree->order, x->rows);
    for (size_t row = 0; row < x->rows; row++)
        b.keys[row] = row;
    tree->nodes[0].count = (uint32_t)x->rows;
    const size_t branches = lp_tree_branches(x->rows);
    for (size_t width = 1; width <= branches; width *= 2) {
#pragma omp parallel for num_threads(ctx->threads) schedule(dynamic) if (width > 1)
        for (size_t i = 0; i < width; i++)
            split(&b, lp_tree_level_node(tree, width, i), width == branches);
    }
    for (size_t at = 0; at < x->rows; at++)
        tree->order[at] = (int32_t)(uint32_t)b.keys[at];
    LP_TRY(lp_targets_exact(ctx, arena, &lp_exact_differences, &(lp_rows){*x, tree->order, x->rows},
                            &tree->targets));
    for (size_t node = tree->node_count; node--;)
        find_box(tree, node);
    return LP_OK;
}
