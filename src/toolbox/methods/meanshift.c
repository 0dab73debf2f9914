/* Mean shift with a flat kernel (Comaniciu and Meer, 2002). The tree's nodes keep their rows' sums,
 * so a window is measured only along its rim. */
#include "base/random.h"
#include "neighbours/duplicates.h"
#include "neighbours/pairs.h"
#include "neighbours/tree.h"
#include "toolbox/methods/job.h"

#include <float.h>
#include <gsl/gsl_statistics_float.h>
#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

enum { BANDWIDTH_SAMPLE = 500, WAVE = 2048 };

static const double bandwidth_quantile = 0.3, least_step = 1e-3;

typedef struct climber {
    lp_tree tree;
    float limit;   /* The bandwidth squared. */
    float *origin; /* Sums are relative to it, so that offsets cost no digits. */
    double *sums;  /* A row for each node. */
    lp_matrix points;
    size_t *counts; /* Of the rows in each point's last window. */
} climber;

static lp_status estimate_bandwidth(lp_context *ctx, const lp_matrix *x, double *bandwidth) {
    const size_t count = lp_min(x->rows, BANDWIDTH_SAMPLE);
    const size_t rank = lp_max((size_t)((double)count * bandwidth_quantile), 1) - 1;
    LP_SCRATCH(scratch);
    lp_random random = lp_random_seeded(ctx->seed);
    int32_t *order;
    lp_matrix squared;
    LP_TRY(lp_random_order(ctx, &scratch, &random, x->rows, &order));
    LP_TRY(lp_pairs_matrix(ctx, &scratch, &(lp_rows){*x, order, count}, false, &squared));
    *bandwidth = 0;
    for (size_t i = 0; i < count; i++)
        *bandwidth +=
            sqrt((double)gsl_stats_float_select(lp_float_row(&squared, i), 1, count, rank)) /
            (double)count;
    return LP_OK;
}

/* Moves each point to the middle of its bin, and keeps one a bin, unless that would keep all. In
 * many columns a bin is far wider than a window: a point out of its middle's reach stays put. */
static lp_status bin_seeds(lp_context *ctx, lp_arena *arena, double width, lp_matrix *points) {
    lp_matrix bins;
    LP_TRY(lp_matrix_new(ctx, arena, LP_FLOAT, points->rows, points->columns, &bins));
    for (size_t row = 0; row < bins.rows; row++) {
        const float *point = lp_float_row(points, row);
        float *middle = lp_float_row(&bins, row);
        double squared = 0;
        for (size_t k = 0; k < bins.columns; k++) {
            middle[k] = (float)(rint(point[k] / width) * width) + 0.0F;
            squared += pow((double)middle[k] - point[k], 2);
        }
        if (squared > width * width)
            memcpy(middle, point, lp_row_size(points));
    }
    lp_rows distinct;
    int32_t *first_of;
    LP_TRY(lp_find_duplicates(ctx, arena, &bins, &first_of, &distinct));
    return distinct.count < points->rows ? lp_rows_copy(ctx, arena, &distinct, points) : LP_OK;
}

/* Adds a leaf's rows within `limit` of the point to the sums, and counts them. */
static size_t add_leaf(const climber *c, size_t leaf, const float *point, float limit,
                       double *sums) {
    const lp_tree *tree = &c->tree;
    const lp_toolbox_kernels *kernels = tree->kernels->toolbox;
    float squared[LP_PANEL];
    lp_tree_measure(tree, leaf, point, squared);
    const uint32_t near = kernels->panel_at_most(squared, limit);
    if (near)
        kernels->sum_within(lp_targets_panel(&tree->targets, tree->nodes[leaf].first),
                            tree->columns, squared, limit, c->origin, sums);
    return (size_t)__builtin_popcount(near);
}

static void add_node(const climber *c, size_t node, double *sums) {
    for (size_t k = 0; k < c->tree.columns; k++)
        sums[k] += c->sums[node * c->tree.columns + k];
}

static lp_status sum_nodes(lp_context *ctx, lp_arena *arena, climber *c) {
    const lp_tree *tree = &c->tree;
    LP_NEW_GRID(ctx, arena, c->sums, tree->node_count, tree->columns);
    c->origin = lp_tree_low(tree, 0);
    for (size_t node = tree->node_count; node--;) {
        double *sums = c->sums + node * tree->columns;
        if (tree->nodes[node].right) {
            add_node(c, node + 1, sums);
            add_node(c, tree->nodes[node].right, sums);
        } else {
            add_leaf(c, node, c->origin, FLT_MAX, sums);
        }
    }
    return LP_OK;
}

static size_t sum_window(const climber *c, const float *point, double *sums) {
    const lp_tree *tree = &c->tree;
    const bool boxes = tree->columns <= LP_TREE_COLUMNS; /* In more, they would decide nothing. */
    size_t count = 0;
    memset(sums, 0, tree->columns * sizeof *sums);
    for (size_t at = 0; at < tree->node_count;) {
        const lp_node node = tree->nodes[at];
        if (boxes && lp_tree_gap(tree, at, point, point) > c->limit) {
            at += lp_node_size(node);
        } else if (boxes && lp_tree_span(tree, at, point, point) <= c->limit) {
            add_node(c, at, sums);
            count += node.count;
            at += lp_node_size(node);
        } else {
            count += node.right ? 0 : add_leaf(c, at, point, c->limit, sums);
            at++;
        }
    }
    return count;
}

/* Moves a seed to its mode, and returns the steps that it took, or one too many. */
static size_t climb(const climber *c, size_t seed, size_t most_steps, double *sums) {
    float *point = lp_float_row(&c->points, seed);
    for (size_t step = 0; step <= most_steps; step++) {
        const size_t count = c->counts[seed] = sum_window(c, point, sums);
        double moved = 0;
        for (size_t k = 0; count && k < c->points.columns; k++) {
            const float mean = (float)(c->origin[k] + sums[k] / (double)count);
            moved += (double)(mean - point[k]) * (mean - point[k]);
            point[k] = mean;
        }
        if (moved <= least_step * least_step * c->limit)
            return step;
    }
    return most_steps + 1;
}

static lp_status climb_all(lp_context *ctx, lp_cluster_job *job, const climber *c) {
    const size_t seeds = c->points.rows, stride = lp_round_up(c->points.columns, LP_PAD);
    LP_SCRATCH(scratch);
    double *sums;
    LP_NEW_GRID(ctx, &scratch, sums, (size_t)ctx->threads, stride);
    size_t steps = 0;
    for (size_t first = 0; first < seeds; first += WAVE) {
        LP_TRY(lp_progress(ctx, "clustering", (double)first / (double)seeds));
#pragma omp parallel for num_threads(ctx->threads) schedule(guided) reduction(max : steps)
        for (size_t seed = first; seed < lp_min(first + WAVE, seeds); seed++)
            steps = lp_max(steps, climb(c, seed, job->options.max_iter,
                                        sums + (size_t)omp_get_thread_num() * stride));
    }
    job->partition->converged = steps <= job->options.max_iter;
    job->partition->iterations = lp_min(steps, job->options.max_iter);
    return LP_OK;
}

/* The fuller window first, then the greater coordinates. */
static int compare_modes(const void *left, const void *right, void *user) {
    const climber *c = user;
    const size_t a = (size_t)(*(const int32_t *)left), b = (size_t)(*(const int32_t *)right);
    if (c->counts[a] != c->counts[b])
        return c->counts[a] > c->counts[b] ? -1 : 1;
    const float *x = lp_float_row(&c->points, a), *y = lp_float_row(&c->points, b);
    for (size_t k = 0; k < c->points.columns; k++)
        if (x[k] != y[k])
            return x[k] > y[k] ? -1 : 1;
    return 0;
}

/* Keeps each mode that has no better one within the bandwidth. */
static lp_status pick_modes(lp_context *ctx, lp_arena *arena, climber *c, lp_rows *modes) {
    const lp_kernels *kernels = c->tree.kernels;
    lp_rows distinct;
    int32_t *first_of;
    float *squared;
    LP_TRY(lp_find_duplicates(ctx, arena, &c->points, &first_of, &distinct));
    LP_NEW(ctx, arena, squared, distinct.count);
    int32_t *order = (int32_t *)distinct.index;
    qsort_r(order, distinct.count, sizeof *order, compare_modes, c);
    size_t kept = 0;
    for (size_t i = 0; i < distinct.count && c->counts[order[i]]; i++) {
        lp_row_distances(kernels, &c->points, (size_t)order[i], order, kept, squared);
        size_t other = 0;
        while (other < kept && squared[other] > c->limit)
            other++;
        if (other == kept)
            order[kept++] = order[i];
    }
    *modes = (lp_rows){c->points, order, kept};
    return LP_OK;
}

static lp_status fit(lp_context *ctx, lp_cluster_job *job) {
    const lp_rows rows = lp_all_rows(job->x);
    lp_partition *p = job->partition;
    p->bandwidth = job->options.bandwidth;
    if (p->bandwidth == 0)
        LP_TRY(estimate_bandwidth(ctx, job->x, &p->bandwidth));
    LP_SCRATCH(scratch);
    climber c = {.limit = (float)pow(p->bandwidth, 2)};
    LP_TRY(lp_tree_build(ctx, &scratch, job->x, &c.tree));
    LP_TRY(sum_nodes(ctx, &scratch, &c));
    LP_TRY(lp_rows_to_floats(ctx, &scratch, &(lp_rows){*job->x, c.tree.order, rows.count}, NULL,
                             &c.points));
    if (job->options.bin_seeding && p->bandwidth > 0)
        LP_TRY(bin_seeds(ctx, &scratch, p->bandwidth, &c.points));
    LP_NEW(ctx, &scratch, c.counts, c.points.rows);
    LP_TRY(climb_all(ctx, job, &c));
    lp_rows modes;
    LP_TRY(pick_modes(ctx, &scratch, &c, &modes));
    if (!modes.count)
        return LP_FAIL(ctx, LP_BAD_INPUT, "no row lies within %g of a seed; raise `bandwidth`",
                       p->bandwidth);
    LP_TRY(lp_job_set_centres(ctx, job, &modes));
    return lp_nearest(ctx, &rows, &modes, p->assignments);
}

const lp_clusterer lp_cluster_meanshift = {
    .choice = {"meanshift", "a cluster for each peak of the density"},
    .fit = fit,
    .rule = LP_NEAREST_CENTRE,
    .max_iter = 300,
    .options = {"bandwidth", "bin-seeding", "max-iter"}};
