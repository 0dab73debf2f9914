/* A forest of extremely randomised trees. Each tree is grown without one fold of the examples, and
 * scores those. */
#include "learn/learn.h"

#include "base/groups.h"
#include "base/random.h"
#include "kernels/rows.h"
#include "learn/tree.h"

#include <math.h>
#include <omp.h>
#include <string.h>

enum { TREES = 50, FOLDS = 5, MOST_TRIED = 32, MOST_EXAMPLES = 4000, TILE = 64, LANES = 8 };

typedef struct forest {
    lp_tree_node *nodes; /* Tree by tree, `stride` apart. */
    size_t stride, classes;
} forest;

/* Adds the tree's vote for each of LANES rows. They descend together, so that no load waits for
 * another. */
static void vote(const lp_tree_node *tree, const float *rows, size_t columns, float *scores,
                 size_t stride) {
    int32_t at[LANES] = {0};
    for (int32_t moved = 1; moved;) {
        moved = 0;
        for (size_t i = 0; i < LANES; i++) {
            const lp_tree_node *node = &tree[at[i]];
            const int32_t next =
                node->next + (rows[i * columns + (size_t)node->column] > node->threshold);
            moved |= next ^ at[i];
            at[i] = next;
        }
    }
    for (size_t i = 0; i < LANES; i++)
        scores[i * stride + (size_t)tree[at[i]].class]++;
}

/* What the trees of one forest share while they grow. */
typedef struct nursery {
    lp_matrix x; /* The examples. */
    lp_groups by_class;
    int32_t *folds;     /* For each FOLDS trees, every example's place in a random order. */
    float *gains;       /* For each tree, each column's. */
    int32_t *bags;      /* For each tree, room for its examples. */
    lp_grower *growers; /* For each thread. */
} nursery;

static bool is_held_out(const nursery *n, size_t tree, size_t example) {
    return (size_t)n->folds[tree / FOLDS * n->x.rows + example] % FOLDS == tree % FOLDS;
}

static lp_status set_up(lp_context *ctx, lp_arena *arena, const lp_examples *examples, nursery *n) {
    const size_t count = examples->rows.count, columns = examples->rows.matrix.columns;
    LP_TRY(lp_rows_to_floats(ctx, arena, &examples->rows, NULL, &n->x));
    LP_TRY(
        lp_groups_build(ctx, arena, examples->classes, count, examples->class_count, &n->by_class));
    LP_NEW_GRID(ctx, arena, n->gains, TREES, columns);
    LP_NEW_GRID(ctx, arena, n->bags, TREES, count);
    LP_NEW_GRID(ctx, arena, n->folds, TREES / FOLDS, count);
    lp_random random = lp_random_seeded(ctx->seed);
    for (size_t round = 0; round < TREES / FOLDS; round++) {
        int32_t *order;
        LP_TRY(lp_random_order(ctx, arena, &random, count, &order));
        memcpy(n->folds + round * count, order, count * sizeof *order);
    }

    /* Halfway to equal classes, so that a rare one has a say in the cuts. */
    float *weights;
    LP_NEW(ctx, arena, weights, examples->class_count);
    for (size_t c = 0; c < examples->class_count; c++)
        weights[c] = 1 / sqrtf((float)lp_max(lp_group_size(&n->by_class, c), 1));
    lp_grower grower = {.classes = examples->classes,
                        .weights = weights,
                        .tried = lp_min(lp_ceil_div(columns, 2), MOST_TRIED)};
    LP_TRY(lp_matrix_new(ctx, arena, LP_FLOAT, columns, count, &grower.columns));
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < columns; j++)
            lp_float_row(&grower.columns, j)[i] = lp_float_row(&n->x, i)[j];
    LP_NEW(ctx, arena, n->growers, (size_t)ctx->threads);
    for (int thread = 0; thread < ctx->threads; thread++) {
        n->growers[thread] = grower;
        LP_TRY(lp_grower_equip(ctx, arena, &n->growers[thread]));
    }
    return LP_OK;
}

static void grow(const nursery *n, size_t tree, uint32_t seed, lp_tree_node *nodes) {
    lp_grower *grower = &n->growers[omp_get_thread_num()];
    grower->random = ((uint64_t)seed * TREES + tree + 1) * 0x9e3779b97f4a7c15;
    grower->gains = n->gains + tree * n->x.columns;
    int32_t *bag = n->bags + tree * n->x.rows;
    size_t size = 0;
    for (size_t i = 0; i < n->x.rows; i++)
        if (!is_held_out(n, tree, (size_t)n->by_class.members[i]))
            bag[size++] = n->by_class.members[i];
    lp_tree_grow(grower, bag, size, nodes);
}

static void score_held_out(const nursery *n, const forest *f, lp_matrix *held_out) {
    for (size_t i = 0; i < n->x.rows; i++) {
        float *votes = lp_float_row(held_out, i);
        for (size_t t = 0; t < TREES; t++) {
            const lp_tree_node *tree = f->nodes + t * f->stride, *node = tree;
            if (!is_held_out(n, t, i))
                continue;
            while (tree + node->next != node)
                node = tree + node->next + (lp_float_row(&n->x, i)[node->column] > node->threshold);
            votes[node->class] += (float)FOLDS / TREES;
        }
    }
}

static void sum_importance(const nursery *n, float *importance) {
    const size_t columns = n->x.columns;
    float total = 0;
    for (size_t t = 0; t < TREES; t++)
        for (size_t j = 0; j < columns; j++) {
            importance[j] += n->gains[t * columns + j];
            total += n->gains[t * columns + j];
        }
    for (size_t j = 0; j < columns; j++)
        importance[j] = total > 0 ? importance[j] / total : 1 / (float)columns;
}

static lp_status fit(lp_context *ctx, lp_arena *arena, const lp_examples *examples,
                     lp_learned *learned) {
    LP_SCRATCH(scratch);
    nursery n;
    forest *f;
    LP_TRY(set_up(ctx, &scratch, examples, &n));
    LP_NEW(ctx, arena, f, 1);
    *f = (forest){.stride = 2 * n.x.rows, .classes = examples->class_count};
    LP_NEW_GRID(ctx, arena, f->nodes, TREES, f->stride);
    LP_NEW(ctx, arena, learned->importance, n.x.columns);
#pragma omp parallel for num_threads(ctx->threads) schedule(dynamic)
    for (size_t t = 0; t < TREES; t++)
        grow(&n, t, ctx->seed, f->nodes + t * f->stride);
    score_held_out(&n, f, &learned->held_out);
    sum_importance(&n, learned->importance);
    learned->state = f;
    return LP_OK;
}

static lp_status score(lp_context *ctx, const void *state, const lp_rows *rows, lp_matrix *scores) {
    const forest *f = state;
    const lp_kernels *kernels = lp_kernels_pick();
    const size_t columns = rows->matrix.columns, room = TILE * (columns + f->classes);
    LP_SCRATCH(scratch);
    float *tiles;
    LP_NEW_GRID(ctx, &scratch, tiles, (size_t)ctx->threads, room);
#pragma omp parallel for num_threads(ctx->threads) schedule(dynamic) if (rows->count > TILE)
    for (size_t first = 0; first < rows->count; first += TILE) {
        float *tile = tiles + (size_t)omp_get_thread_num() * room, *votes = tile + TILE * columns;
        const lp_rows part = lp_rows_slice(rows, first, lp_min(TILE, rows->count - first));
        lp_rows_load(kernels, &part, NULL, tile, columns);
        memset(votes, 0, TILE * f->classes * sizeof *votes);
        for (size_t t = 0; t < TREES; t++)
            for (size_t i = 0; i < part.count; i += LANES)
                vote(f->nodes + t * f->stride, tile + i * columns, columns, votes + i * f->classes,
                     f->classes);
        for (size_t i = 0; i < part.count; i++)
            for (size_t c = 0; c < f->classes; c++)
                lp_float_row(scores, first + i)[c] = votes[i * f->classes + c] / TREES;
    }
    return LP_OK;
}

const lp_learner lp_learner_forest = {.choice = {"forest", "extremely randomised trees"},
                                      .needs_columns = true,
                                      .most_examples = MOST_EXAMPLES,
                                      .fit = fit,
                                      .score = score};
