/* Spectral clustering (Shi and Malik, 2000): KMeans on the slowest modes of a random walk. */
#include "base/sets.h"
#include "kmeans/kmeans.h"
#include "neighbours/pairs.h"
#include "neighbours/tree.h"
#include "toolbox/hierarchy/linkage.h"
#include "toolbox/methods/eigen.h"

#include <math.h>
#include <string.h>

enum { NEIGHBOURS = 10, RESTARTS = 10 };

/* Rows of a far lower degree than the highest count as having this share of it, in logarithms. */
static const float least_degree = -25;

typedef struct walk {
    lp_affinities s;
    float *degrees; /* Their logarithms. */
} walk;

static void add_weight(lp_affinities *s, size_t *counts, size_t from, int32_t to, float weight) {
    const size_t at = s->starts[from / LP_SLICE] + --counts[from] * LP_SLICE + from % LP_SLICE;
    s->index[at] = to;
    s->weights[at] = weight;
}

static lp_status weigh_links(lp_context *ctx, lp_arena *arena, const lp_links *links, walk *w) {
    lp_affinities *s = &w->s;
    const size_t slices = lp_ceil_div(s->rows, LP_SLICE);
    size_t *counts;
    LP_NEW_GRID(ctx, arena, counts, slices, LP_SLICE);
    LP_NEW(ctx, arena, s->starts, slices + 1);
    for (const lp_link_pair *link = links->at; link < links->at + links->count; link++) {
        counts[link->a]++;
        counts[link->b]++;
        w->degrees[link->a] += link->mutual ? 1 : 0.5F;
        w->degrees[link->b] += link->mutual ? 1 : 0.5F;
    }
    for (size_t row = 0; row < s->rows; row++) {
        size_t *start = s->starts + row / LP_SLICE;
        start[1] = lp_max(start[1], start[0] + counts[row] * LP_SLICE);
    }
    LP_NEW(ctx, arena, s->index, s->starts[slices]);
    LP_NEW(ctx, arena, s->weights, s->starts[slices]);
    for (const lp_link_pair *link = links->at; link < links->at + links->count; link++) {
        const float weight =
            (link->mutual ? 1 : 0.5F) / sqrtf(w->degrees[link->a] * w->degrees[link->b]);
        add_weight(s, counts, (size_t)link->a, link->b, weight);
        add_weight(s, counts, (size_t)link->b, link->a, weight);
    }
    for (size_t row = 0; row < s->rows; row++)
        w->degrees[row] = logf(w->degrees[row]);
    s->ceiling = 2;
    return LP_OK;
}

/* In logarithms, since the weights themselves may be too small for any number type. */
static float log_degree(const lp_kernels *kernels, const float *squared, size_t count, float rate) {
    const float nearest = kernels->least(squared, count);
    double sum = 0;
    for (size_t first = 0; first < count; first += LP_SPAN) {
        const size_t span = lp_min(LP_SPAN, count - first);
        float weights[LP_SPAN], part = 0;
        for (size_t i = 0; i < span; i++)
            weights[i] = (nearest - squared[first + i]) * rate;
        kernels->exponentiate(weights, span);
#pragma omp simd reduction(+ : part)
        for (size_t i = 0; i < span; i++)
            part += weights[i];
        sum += part;
    }
    return (float)log(sum) - nearest * rate;
}

static lp_status weigh_pairs(lp_context *ctx, lp_arena *arena, const lp_cluster_job *job, walk *w) {
    const lp_kernels *kernels = lp_kernels_pick();
    const lp_rows rows = lp_all_rows(job->x);
    const float rate = (float)(0.5 / pow(job->options.sigma, 2));
    lp_matrix matrix;
    LP_TRY(lp_check_pairs_fit(ctx, rows.count, sizeof(float), "spectral clustering with `sigma`",
                              "`neighbors=10`"));
    LP_TRY(lp_pairs_matrix(ctx, arena, &rows, false, &matrix));
    float lowest = INFINITY;
#pragma omp parallel for num_threads(ctx->threads) reduction(min : lowest)
    for (size_t row = 0; row < rows.count; row++) {
        lp_float_row(&matrix, row)[row] = INFINITY;
        w->degrees[row] = log_degree(kernels, lp_float_row(&matrix, row), matrix.columns, rate);
        lowest = fminf(lowest, w->degrees[row]);
    }
    if (lowest < -1e6F)
        return LP_FAIL(ctx, LP_BAD_INPUT,
                       "`sigma=%g` is far too small: one row is %.3g from its nearest",
                       job->options.sigma, job->options.sigma * sqrt(-2.0 * lowest));
#pragma omp parallel for num_threads(ctx->threads)
    for (size_t row = 0; row < rows.count; row++) {
        float *weights = lp_float_row(&matrix, row);
        kernels->toolbox->mix(weights, -rate, w->degrees, -0.5F, -0.5F * w->degrees[row],
                              matrix.columns);
        kernels->exponentiate(weights, matrix.columns);
    }
    /* Gaussian weights with their diagonal of ones have no negative eigenvalue. */
    w->s = (lp_affinities){.rows = rows.count,
                           .weights = matrix.values,
                           .stride = matrix.columns,
                           .ceiling = fmin(1 + exp(-(double)lowest), 2)};
    return LP_OK;
}

static lp_status split_embedding(lp_context *ctx, lp_cluster_job *job, const walk *w) {
    const size_t rows = w->s.rows, count = job->options.clusters;
    LP_SCRATCH(scratch);
    lp_spectrum spectrum;
    lp_matrix embedding;
    LP_TRY(lp_lowest_eigenvectors(ctx, &scratch, &w->s, count, &spectrum));
    LP_TRY(lp_matrix_new(ctx, &scratch, LP_FLOAT, rows, count, &embedding));
    const float highest = w->degrees[lp_largest(w->degrees, rows)];
    for (size_t row = 0; row < rows; row++) {
        const float scale = expf(-0.5F * fmaxf(w->degrees[row] - highest, least_degree));
        for (size_t j = 0; j < count; j++)
            lp_float_row(&embedding, row)[j] = scale * lp_float_row(&spectrum.vectors, row)[j];
    }
    lp_kmeans_options options = lp_kmeans_defaults(count);
    options.restarts = job->options.restarts ? job->options.restarts : RESTARTS;
    lp_clusters found;
    LP_TRY(lp_kmeans(ctx, &scratch, &embedding, &options, &found));
    memcpy(job->partition->assignments, found.of_row, rows * sizeof *found.of_row);
    job->partition->converged = spectrum.converged;
    job->partition->iterations = spectrum.products;
    return lp_job_renumber(ctx, job, count);
}

/* With a part for each cluster, the eigenvectors would only tell the parts. */
static lp_status join_parts(lp_context *ctx, lp_cluster_job *job, const lp_links *links) {
    LP_SCRATCH(scratch);
    lp_merge *merges;
    int32_t *parents;
    LP_NEW(ctx, &scratch, merges, links->parts);
    LP_TRY(lp_sets_new(ctx, &scratch, links->parts, &parents));
    if (links->parts > job->options.clusters) {
        lp_note(ctx,
                "the neighbour graph has %zu parts, more than the clusters; those with the nearest "
                "centres are joined",
                links->parts);
        LP_TRY(lp_link_parts(ctx, job->x, links, LP_SINGLE, merges));
    }
    for (size_t i = 0; i + job->options.clusters < links->parts; i++)
        lp_sets_join(parents, links->part_of[merges[i].a], links->part_of[merges[i].b]);
    job->partition->clusters = lp_sets_number(parents, links->parts);
    for (size_t row = 0; row < job->x->rows; row++)
        job->partition->assignments[row] = parents[links->part_of[row]];
    return LP_OK;
}

static lp_status split_links(lp_context *ctx, lp_arena *arena, lp_cluster_job *job, walk *w) {
    const size_t neighbours = job->options.neighbors ? job->options.neighbors : NEIGHBOURS;
    lp_links links;
    LP_TRY(lp_links_build(ctx, arena, job->x, neighbours - 1, &links));
    if (links.parts >= job->options.clusters)
        return join_parts(ctx, job, &links);
    LP_TRY(weigh_links(ctx, arena, &links, w));
    return split_embedding(ctx, job, w);
}

/* In a tree's order, a row's neighbours lie near it in memory. */
static lp_status split_in_order(lp_context *ctx, lp_arena *arena, lp_cluster_job *job, walk *w) {
    lp_tree tree;
    lp_matrix sorted;
    lp_cluster_job inner = *job;
    lp_partition *p = job->partition;
    int32_t *assignments = p->assignments;
    LP_TRY(lp_tree_build(ctx, arena, job->x, &tree));
    LP_TRY(lp_rows_copy(ctx, arena, &tree.targets.rows, &sorted));
    LP_NEW(ctx, job->arena, p->assignments, p->rows);
    inner.x = &sorted;
    LP_TRY(split_links(ctx, arena, &inner, w));
    for (size_t at = 0; at < p->rows; at++)
        assignments[tree.order[at]] = p->assignments[at];
    p->assignments = assignments;
    return lp_job_renumber(ctx, job, p->clusters);
}

static lp_status fit(lp_context *ctx, lp_cluster_job *job) {
    const lp_cluster_options *options = &job->options;
    if (options->sigma > 0 && options->neighbors)
        return LP_FAIL(ctx, LP_BAD_OPTION, "give `sigma` or `neighbors`, not both");
    if (options->neighbors == 1)
        return LP_FAIL(ctx, LP_BAD_OPTION, "a row is its own first neighbour; raise `neighbors`");
    job->partition->clusters = 1;
    if (options->clusters == 1)
        return LP_OK;
    LP_SCRATCH(scratch);
    walk w = {.s = {job->x->rows}};
    LP_NEW(ctx, &scratch, w.degrees, lp_round_up(job->x->rows, LP_PANEL));
    if (options->sigma > 0) {
        LP_TRY(weigh_pairs(ctx, &scratch, job, &w));
        return split_embedding(ctx, job, &w);
    }
    return (lp_tree_pays(job->x) ? split_in_order : split_links)(ctx, &scratch, job, &w);
}

const lp_clusterer lp_cluster_spectral = {
    .choice = {"spectral", "cuts a graph of the rows where it is thinnest"},
    .fit = fit,
    .rule = LP_NEAREST_ROW,
    .options = {"clusters", "sigma", "neighbors", "restarts"}};
