/* DBSCAN (Ester, Kriegel, Sander and Xu, 1996), in one pass over the close pairs. A row remembers
 * its neighbours only until it has enough to be a core row. So every pair is remembered by one of
 * its rows, or joins two core rows at once, and memory is linear however dense the data. */
#include "base/sets.h"
#include "neighbours/pairs.h"
#include "neighbours/tree.h"
#include "toolbox/methods/job.h"

#include <math.h>
#include <string.h>

/* Rows go by their positions in the tree, if there is one. */
typedef struct density {
    float limit;      /* eps squared. */
    uint32_t needed;  /* Neighbours of a core row, itself aside. */
    uint32_t *counts; /* Of the remembered neighbours... */
    int32_t *remembered;
    uint32_t *cores; /* A bit for each row, a word for each panel. */
    int32_t *parents;
    lp_tree tree;
    bool *whole; /* For each node: its rows are core rows of one cluster. */
} density;

static bool is_core(const density *d, size_t row) {
    return d->cores[row / LP_PANEL] >> row % LP_PANEL & 1;
}

static void remember(density *d, size_t row, size_t neighbour) {
    d->remembered[row * d->needed + d->counts[row]] = (int32_t)neighbour;
    d->cores[row / LP_PANEL] |= (uint32_t)(++d->counts[row] == d->needed) << row % LP_PANEL;
}

/* Takes in the pairs of a row and the `near` ones of the panel at `first`. */
static void add_pairs(density *d, size_t row, size_t first, uint32_t near) {
    const uint32_t cores = near & d->cores[first / LP_PANEL];
    for (uint32_t rest = near & ~cores; rest; rest &= rest - 1)
        remember(d, first + (size_t)__builtin_ctz(rest), row);
    for (; near && !is_core(d, row); near &= near - 1)
        remember(d, row, first + (size_t)__builtin_ctz(near));
    near &= cores;
    for (int32_t root = near ? lp_sets_root(d->parents, (int32_t)row) : 0; near; near &= near - 1) {
        const int32_t other = (int32_t)first + __builtin_ctz(near);
        if (d->parents[other] != root) {
            lp_sets_join(d->parents, root, other);
            root = d->parents[other] = lp_sets_root(d->parents, root);
        }
    }
}

/* The lanes of the panel at `first` that come after `row`. */
static uint32_t lanes_after(size_t row, size_t first) {
    return row < first               ? UINT32_MAX
           : row - first >= LP_PANEL ? 0
                                     : UINT32_MAX << (row - first) << 1;
}

static void visit_patch(void *user, const lp_patch *patch) {
    density *d = user;
    const lp_kernels *kernels = patch->scanner->kernels;
    const size_t panels = lp_ceil_div(patch->targets, LP_PANEL);
    struct close {
        uint32_t row, first, near;
    } found[LP_TILE * LP_SPAN / LP_PANEL], *end = found;
    for (size_t i = 0, row = patch->query; i < patch->scanner->queries.count; i++, row++) {
        const float *distances = lp_scanner_distances(patch->scanner, i);
        if (kernels->least(distances, panels * LP_PANEL) > d->limit)
            continue;
        for (size_t at = 0; at < patch->targets; at += LP_PANEL) {
            const size_t first = patch->target + at;
            const uint32_t near = kernels->toolbox->panel_at_most(distances + at, d->limit);
            *end = (struct close){(uint32_t)row, (uint32_t)first, near & lanes_after(row, first)};
            end += end->near != 0;
        }
    }
    if (end == found)
        return;
#pragma omp critical(dbscan)
    for (const struct close *pair = found; pair < end; pair++)
        add_pairs(d, pair->row, pair->first, pair->near);
}

static lp_status scan_all(lp_context *ctx, const lp_matrix *x, density *d) {
    LP_SCRATCH(scratch);
    const lp_rows rows = lp_all_rows(x);
    lp_pairs pairs;
    LP_TRY(lp_pairs_new(ctx, &scratch, x, &rows, &pairs));
    pairs.stage = "clustering";
    pairs.triangle = true;
    return lp_pairs_scan(ctx, &pairs, &rows, visit_patch, d);
}

static void link_leaves(density *d, size_t a, size_t b) {
    const lp_tree *tree = &d->tree;
    const lp_node from = tree->nodes[a], to = tree->nodes[b];
    const float *panel = lp_targets_panel(&tree->targets, from.first);
    float points[LP_PANEL * LP_TREE_COLUMNS], squared[LP_PANEL][LP_PANEL];
    for (size_t k = 0; k < tree->columns; k++)
        for (size_t i = 0; i < from.count; i++)
            points[i * tree->columns + k] = panel[k * LP_PANEL + i];
    lp_panel_distances(tree->kernels, &tree->targets, to.first, LP_PANEL, points, from.count,
                       squared[0]);
    for (size_t i = 0, row = from.first; i < from.count; i++, row++) {
        const uint32_t near = tree->kernels->toolbox->panel_at_most(squared[i], d->limit) &
                              lanes_after(row, to.first);
        if (near)
            add_pairs(d, row, to.first, near);
    }
}

static bool are_one(density *d, size_t a, size_t b) {
    return d->whole[a] && d->whole[b] &&
           lp_sets_root(d->parents, (int32_t)d->tree.nodes[a].first) ==
               lp_sets_root(d->parents, (int32_t)d->tree.nodes[b].first);
}

/* Takes in the pairs between two nodes; `a` comes first. */
static void link_nodes(density *d, size_t a, size_t b) {
    const lp_tree *tree = &d->tree;
    const lp_node from = tree->nodes[a], to = tree->nodes[b];
    if (lp_tree_gap(tree, a, lp_tree_low(tree, b), lp_tree_high(tree, b)) > d->limit ||
        are_one(d, a, b))
        return;
    if (!from.right && !to.right) {
        link_leaves(d, a, b);
    } else if (from.count >= to.count) {
        link_nodes(d, from.right, b);
        link_nodes(d, a + 1, b);
    } else {
        link_nodes(d, a, b + 1);
        link_nodes(d, a, to.right);
    }
}

/* Takes in the pairs within a node, and touches no row outside it. Unless `deep`, those within each
 * of its children are in already. */
static void link_within(density *d, size_t at, bool deep) {
    const lp_tree *tree = &d->tree;
    const lp_node node = tree->nodes[at];
    if (deep && node.count > d->needed &&
        lp_tree_span(tree, at, lp_tree_low(tree, at), lp_tree_high(tree, at)) <= d->limit) {
        for (size_t row = node.first; row < node.first + node.count; row++) {
            d->cores[row / LP_PANEL] = UINT32_MAX;
            d->parents[row] = (int32_t)node.first;
        }
        memset(d->whole + at, true, lp_node_size(node));
    } else if (node.right) {
        if (deep) {
            link_within(d, at + 1, true);
            link_within(d, node.right, true);
        }
        link_nodes(d, at + 1, node.right);
        d->whole[at] = are_one(d, at + 1, node.right);
    } else {
        link_leaves(d, at, at);
        bool whole = true;
        for (size_t row = node.first; whole && row < node.first + node.count; row++)
            whole =
                is_core(d, row) && lp_sets_root(d->parents, (int32_t)row) == (int32_t)node.first;
        d->whole[at] = whole;
    }
}

static lp_status scan_tree(lp_context *ctx, lp_arena *arena, const lp_matrix *x, density *d) {
    LP_TRY(lp_tree_build(ctx, arena, x, &d->tree));
    LP_NEW(ctx, arena, d->whole, d->tree.node_count);
    const size_t branches = lp_tree_branches(x->rows);
    for (size_t width = branches; width; width /= 2) {
#pragma omp parallel for num_threads(ctx->threads) schedule(dynamic) if (width > 1)
        for (size_t i = 0; i < width; i++)
            link_within(d, lp_tree_level_node(&d->tree, width, i), width == branches);
    }
    return LP_OK;
}

static size_t row_at(const density *d, size_t position) {
    return d->tree.order ? (size_t)d->tree.order[position] : position;
}

static void label_cores(density *d, lp_partition *p) {
    for (size_t at = 0; at < p->rows; at++)
        for (size_t i = 0; is_core(d, at) && i < d->counts[at]; i++) {
            const int32_t other = d->remembered[at * d->needed + i];
            if (d->parents[other] != d->parents[at] && is_core(d, (size_t)other))
                lp_sets_join(d->parents, (int32_t)at, other);
        }
    lp_sets_number(d->parents, p->rows);
    for (size_t at = 0; at < p->rows; at++) {
        p->core[row_at(d, at)] = is_core(d, at);
        p->assignments[row_at(d, at)] = is_core(d, at) ? d->parents[at] : LP_NOISE;
    }
}

/* A row beside several clusters goes to the first, which would have been grown first. */
static void label_borders(const density *d, lp_partition *p) {
    for (size_t at = 0; at < p->rows; at++)
        for (size_t i = 0; !is_core(d, at) && i < d->counts[at]; i++) {
            const size_t other = row_at(d, (size_t)d->remembered[at * d->needed + i]);
            int32_t *own = &p->assignments[row_at(d, at)];
            if (p->core[other] && (*own == LP_NOISE || p->assignments[other] < *own))
                *own = p->assignments[other];
        }
}

static lp_status fit(lp_context *ctx, lp_cluster_job *job) {
    const size_t rows = job->x->rows, panels = lp_ceil_div(rows, LP_PANEL);
    lp_partition *p = job->partition;
    LP_SCRATCH(scratch);
    density d = {.limit = (float)pow(job->options.eps, 2),
                 .needed = (uint32_t)lp_min(job->options.min_samples - 1, rows)};
    LP_NEW(ctx, job->arena, p->core, rows);
    LP_NEW(ctx, &scratch, d.counts, rows);
    LP_NEW_GRID(ctx, &scratch, d.remembered, rows, d.needed);
    LP_NEW(ctx, &scratch, d.cores, panels);
    memset(d.cores, d.needed ? 0 : UINT8_MAX, panels * sizeof *d.cores);
    LP_TRY(lp_sets_new(ctx, &scratch, rows, &d.parents));
    LP_TRY(lp_tree_pays(job->x) ? scan_tree(ctx, &scratch, job->x, &d) : scan_all(ctx, job->x, &d));
    label_cores(&d, p);
    LP_TRY(lp_job_renumber(ctx, job, rows));
    label_borders(&d, p);
    if (!p->clusters)
        lp_note(ctx, "no row has %zu rows within %g, so all are noise; raise `eps`",
                job->options.min_samples, job->options.eps);
    return LP_OK;
}

const lp_clusterer lp_cluster_dbscan = {
    .choice = {"dbscan", "dense regions of any shape; the rest is noise"},
    .fit = fit,
    .rule = LP_CORE_VOTE,
    .options = {"eps", "min-samples", "neighbors", "max-distance"}};
