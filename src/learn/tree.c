#include "learn/tree.h"

#include <math.h>
#include <string.h>

/* A node's examples, in which each class is one run. */
typedef struct group {
    int32_t *examples;
    size_t count, runs;
} group;

typedef struct cut {
    int32_t column;
    float threshold;
    float purity; /* Over both sides, the sum of the classes' squared weights over the side's
                     weight. */
} cut;

lp_status lp_grower_equip(lp_context *ctx, lp_arena *arena, lp_grower *grower) {
    const size_t examples = grower->columns.columns;
    LP_NEW(ctx, arena, grower->candidates, grower->columns.rows);
    LP_NEW(ctx, arena, grower->spare, examples);
    LP_NEW(ctx, arena, grower->run_ends, examples);
    LP_NEW(ctx, arena, grower->values, examples);
    return LP_OK;
}

/* In [0, 1), by xorshift64* (Vigna, 2016): a tree draws thousands of times, and each draw must cost
 * next to nothing. */
static float draw(lp_grower *g) {
    g->random ^= g->random >> 12;
    g->random ^= g->random << 25;
    g->random ^= g->random >> 27;
    return (float)(g->random * 0x2545f4914f6cdd1d >> 40) * 0x1p-24F;
}

static size_t draw_below(lp_grower *g, size_t count) {
    return (size_t)((double)draw(g) * (double)count);
}

static void find_runs(lp_grower *g, group *s) {
    for (size_t i = 1; i <= s->count; i++)
        if (i == s->count || g->classes[s->examples[i]] != g->classes[s->examples[i - 1]])
            g->run_ends[s->runs++] = (int32_t)i;
}

static float measure(const lp_grower *g, const group *s, float threshold) {
    float squares[2] = {0}, totals[2] = {0};
    for (size_t run = 0, first = 0; run < s->runs; first = (size_t)g->run_ends[run++]) {
        const size_t end = (size_t)g->run_ends[run];
        int32_t above = 0;
        for (size_t i = first; i < end; i++)
            above += g->values[i] > threshold;
        const float weight = g->weights[g->classes[s->examples[first]]];
        const float sides[2] = {weight * (float)((int32_t)(end - first) - above),
                                weight * (float)above};
        for (size_t side = 0; side < 2; side++) {
            squares[side] += sides[side] * sides[side];
            totals[side] += sides[side];
        }
    }
    return squares[0] / totals[0] + (totals[1] > 0 ? squares[1] / totals[1] : 0);
}

/* False if the column is constant here. */
static bool try_column(lp_grower *g, const group *s, int32_t column, cut *best) {
    const float *all = lp_float_row(&g->columns, (size_t)column);
    float low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < s->count; i++) {
        const float value = g->values[i] = all[s->examples[i]];
        low = value < low ? value : low;
        high = value > high ? value : high;
    }
    if (low == high)
        return false;
    const float drawn = low + (high - low) * draw(g);
    const float threshold = drawn < high ? drawn : low, purity = measure(g, s, threshold);
    if (purity > best->purity)
        *best = (cut){column, threshold, purity};
    return true;
}

static void swap(int32_t *a, int32_t *b) {
    const int32_t first = *a;
    *a = *b;
    *b = first;
}

/* The candidates before `*constant` do not vary in this node, and so in none below it. */
static cut find_cut(lp_grower *g, const group *s, size_t *constant) {
    cut best = {.column = -1};
    int32_t *candidates = g->candidates;
    for (size_t end = g->columns.rows; end > *constant && g->columns.rows - end < g->tried;) {
        int32_t *drawn = candidates + *constant + draw_below(g, end - *constant);
        swap(drawn, candidates + (try_column(g, s, *drawn, &best) ? --end : (*constant)++));
    }
    return best;
}

/* Keeps the order on each side, and returns how many are not above the cut. */
static size_t divide(lp_grower *g, const group *s, cut at) {
    const float *all = lp_float_row(&g->columns, (size_t)at.column);
    size_t below = 0, above = 0;
    for (size_t i = 0; i < s->count; i++) {
        const int32_t example = s->examples[i];
        if (all[example] > at.threshold)
            g->spare[above++] = example;
        else
            s->examples[below++] = example;
    }
    memcpy(s->examples + below, g->spare, above * sizeof *g->spare);
    return below;
}

static void grow(lp_grower *g, group s, size_t constant, lp_tree_node *nodes, int32_t node,
                 int32_t *used) {
    find_runs(g, &s);
    const cut best = s.runs > 1 ? find_cut(g, &s, &constant) : (cut){.column = -1};
    if (best.column < 0) {
        /* Equal rows may differ in class. Over many trees, a draw gives each its share. */
        const int32_t example = s.examples[draw_below(g, s.count)];
        nodes[node] =
            (lp_tree_node){.threshold = INFINITY, .next = node, .class = g->classes[example]};
        return;
    }
    g->gains[best.column] += fmaxf(best.purity - measure(g, &s, INFINITY), 0);
    const size_t below = divide(g, &s, best);
    const int32_t next = *used;
    *used += 2;
    nodes[node] = (lp_tree_node){.column = best.column, .threshold = best.threshold, .next = next};
    grow(g, (group){.examples = s.examples, .count = below}, constant, nodes, next, used);
    grow(g, (group){.examples = s.examples + below, .count = s.count - below}, constant, nodes,
         next + 1, used);
}

void lp_tree_grow(lp_grower *grower, int32_t *examples, size_t count, lp_tree_node *nodes) {
    for (size_t j = 0; j < grower->columns.rows; j++)
        grower->candidates[j] = (int32_t)j;
    grow(grower, (group){.examples = examples, .count = count}, 0, nodes, 0, &(int32_t){1});
}
