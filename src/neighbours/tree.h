/* A k-d tree (Bentley, 1975) whose leaves are panels of the distance driver. A row's position is
 * its place in the order of the leaves. */
#pragma once

#include "neighbours/exact.h"

enum {
    LP_TREE_DEPTH = 32,  /* Enough for a search's stack: the tree is balanced. */
    LP_TREE_COLUMNS = 16 /* In more, boxes rule out too little. */
};

/* A node's left child is the next node. */
typedef struct lp_node {
    uint32_t first, count; /* Positions. */
    uint32_t right;        /* 0 for a leaf. */
} lp_node;

/* How many nodes it and its descendants are. They lie together. */
static inline size_t lp_node_size(lp_node node) {
    return 2 * lp_ceil_div(node.count, LP_PANEL) - 1;
}

typedef struct lp_tree {
    const lp_kernels *kernels;
    size_t columns, node_count;
    lp_node *nodes;
    float *boxes;   /* For each node, its least values and then its greatest. */
    int32_t *order; /* The row at each position. */
    lp_targets targets;
} lp_tree;

/* Whether a tree would spare enough of the pairs to beat measuring them all. */
static inline bool lp_tree_pays(const lp_matrix *x) {
    return x->columns <= LP_TREE_COLUMNS && x->rows >> (2 * x->columns / 3) >= 16;
}

lp_status lp_tree_build(lp_context *ctx, lp_arena *arena, const lp_matrix *x, lp_tree *tree);

/* The width of the level whose nodes are worth a thread each: a power of two. */
static inline size_t lp_tree_branches(size_t rows) {
    size_t width = 1;
    while (rows / width > 2048)
        width *= 2;
    return width;
}

/* The `i`th node of the level that has `width` of them, which is at most lp_tree_branches. */
static inline size_t lp_tree_level_node(const lp_tree *tree, size_t width, size_t i) {
    size_t node = 0;
    for (size_t bit = width / 2; bit; bit /= 2)
        node = i & bit ? tree->nodes[node].right : node + 1;
    return node;
}

static inline float *lp_tree_low(const lp_tree *tree, size_t node) {
    return tree->boxes + 2 * node * tree->columns;
}

static inline float *lp_tree_high(const lp_tree *tree, size_t node) {
    return lp_tree_low(tree, node) + tree->columns;
}

/* At most the squared distance from a node's rows to anything in a box, however that is rounded. */
static inline float lp_tree_gap(const lp_tree *tree, size_t node, const float *low,
                                const float *high) {
    const float *own_low = lp_tree_low(tree, node), *own_high = lp_tree_high(tree, node);
    float squared = 0;
    for (size_t k = 0; k < tree->columns; k++) {
        const float below = own_low[k] - high[k], above = low[k] - own_high[k];
        const float gap = below > above ? below : above;
        squared += (gap + __builtin_fabsf(gap)) * gap;
    }
    return 0.49999F * squared;
}

/* At least the squared distance between them. */
static inline float lp_tree_span(const lp_tree *tree, size_t node, const float *low,
                                 const float *high) {
    const float *own_low = lp_tree_low(tree, node), *own_high = lp_tree_high(tree, node);
    float squared = 0;
    for (size_t k = 0; k < tree->columns; k++) {
        const float below = high[k] - own_low[k], above = own_high[k] - low[k];
        const float span = below > above ? below : above;
        squared += span * span;
    }
    return 1.00002F * squared;
}

/* Squared distances from a point to a leaf's rows, and infinities up to LP_PANEL. */
static inline void lp_tree_measure(const lp_tree *tree, size_t leaf, const float *point,
                                   float *squared) {
    lp_panel_distances(tree->kernels, &tree->targets, tree->nodes[leaf].first, LP_PANEL, point, 1,
                       squared);
}
