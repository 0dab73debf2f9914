/* One extremely randomised tree (Geurts, Ernst and Wehenkel, 2006): of some columns, each cut at
 * random, a node takes the cut that most lowers the Gini impurity, until its examples agree. */
#pragma once

#include "base/matrix.h"

/* Rows above the threshold go to the node after `next`, and others to `next`. A leaf leads to
 * itself. */
typedef struct lp_tree_node {
    int32_t column;
    float threshold;
    int32_t next, class;
} lp_tree_node;

/* What one thread grows its trees from, and in. */
typedef struct lp_grower {
    lp_matrix columns;      /* A row for each column, with a value for each example. */
    const int32_t *classes; /* Of each example. */
    const float *weights;   /* Of each class. */
    size_t tried;           /* Columns at each node. */
    uint64_t random;        /* The state of its generator; never 0. */
    float *gains;           /* Each column's gain in purity is added here. */
    int32_t *candidates, *spare, *run_ends;
    float *values;
} lp_grower;

/* Gives a grower that has its columns the room to work in. */
lp_status lp_grower_equip(lp_context *ctx, lp_arena *arena, lp_grower *grower);
/* `examples` come class by class, and are reordered. `nodes` has room for twice as many. */
void lp_tree_grow(lp_grower *grower, int32_t *examples, size_t count, lp_tree_node *nodes);
