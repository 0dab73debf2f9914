/* Each node starts with the answer nearest to it. Then, round by round, the labels diffuse a little
 * and each node takes the one that it sees most of, which moves the borders to where the graph is
 * thin: the scheme of Merriman, Bence and Osher (1992). */
#include "propagate/graph.h"

#include "graph/lists.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 4, STEPS = 6 };

/* The share of a cell's edges that abstains, so that a few stray ones prove nothing. */
static const float abstaining = 0.02F;

static int compare_rows(const void *a, const void *b) {
    return *(const int32_t *)a - *(const int32_t *)b;
}

/* Sets the cells of some nodes to the nearest of some answers, given by their positions. */
static lp_status take_nearest(lp_context *ctx, const lp_seeds *seeds, const lp_scores *scores,
                              const lp_rows *nodes, const lp_rows *answers, int32_t *cell_of) {
    LP_SCRATCH(scratch);
    int32_t *queries, *targets, *position_of;
    LP_NEW(ctx, &scratch, queries, nodes->count);
    LP_NEW(ctx, &scratch, targets, answers->count);
    for (size_t i = 0; i < nodes->count; i++)
        queries[i] = seeds->graph->row_of[lp_rows_at(nodes, i)];
    for (size_t i = 0; i < answers->count; i++)
        targets[i] = scores->rows[lp_rows_at(answers, i)];
    lp_lists lists;
    lp_neighbours nearest;
    LP_TRY(
        lp_lists_build(ctx, &scratch, &(lp_rows){*seeds->space, targets, answers->count}, &lists));
    LP_TRY(lp_lists_nearest(ctx, &scratch, &lists, &(lp_rows){*seeds->space, queries, nodes->count},
                            &nearest));
    LP_NEW(ctx, &scratch, position_of, answers->count);
    for (size_t i = 0; i < answers->count; i++)
        position_of[i] =
            (int32_t)((const int32_t *)bsearch(&lists.groups.members[i], scores->rows,
                                               scores->count, sizeof *scores->rows, compare_rows) -
                      scores->rows);
    for (size_t i = 0; i < nodes->count; i++)
        cell_of[lp_rows_at(nodes, i)] = position_of[nearest.index[i]];
    return LP_OK;
}

lp_status lp_graph_cells(lp_context *ctx, lp_arena *arena, const lp_seeds *seeds,
                         const lp_scores *scores, int32_t **cell_of) {
    const lp_graph *graph = seeds->graph;
    LP_SCRATCH(scratch);
    int32_t *part_of_answer, *strays;
    lp_groups answers, nodes;
    LP_NEW(ctx, arena, *cell_of, graph->nodes);
    LP_TRY(take_nearest(ctx, seeds, scores, &(lp_rows){.count = graph->nodes},
                        &(lp_rows){.count = scores->count}, *cell_of));

    /* An answer in a node's own part of the graph is nearer than any across a gap. */
    LP_NEW(ctx, &scratch, part_of_answer, scores->count);
    LP_NEW(ctx, &scratch, strays, graph->nodes);
    for (size_t i = 0; i < scores->count; i++)
        part_of_answer[i] = graph->part_of[graph->node_of[scores->rows[i]]];
    for (size_t node = 0; node < graph->nodes; node++)
        strays[node] =
            part_of_answer[(*cell_of)[node]] == graph->part_of[node] ? -1 : graph->part_of[node];
    LP_TRY(lp_groups_build(ctx, &scratch, part_of_answer, scores->count, graph->parts, &answers));
    LP_TRY(lp_groups_build(ctx, &scratch, strays, graph->nodes, graph->parts, &nodes));
    for (size_t part = 0; part < graph->parts; part++) {
        const lp_rows own = {.index = lp_group_members(&answers, part),
                             .count = lp_group_size(&answers, part)};
        const lp_rows lost = {.index = lp_group_members(&nodes, part),
                              .count = lp_group_size(&nodes, part)};
        if (own.count && lost.count)
            LP_TRY(take_nearest(ctx, seeds, scores, &lost, &own, *cell_of));
    }
    return LP_OK;
}

static void sharpen(const lp_context *ctx, size_t classes, lp_matrix *values) {
#pragma omp parallel for num_threads(ctx->threads) if (values->rows > 4096)
    for (size_t node = 0; node < values->rows; node++) {
        float *line = lp_float_row(values, node);
        const size_t best = lp_largest(line, classes);
        memset(line, 0, lp_row_size(values));
        line[best] = 1;
    }
}

static lp_status class_shares(lp_context *ctx, lp_arena *arena, const lp_matrix *values,
                              float **shares) {
    const lp_rows nodes = lp_all_rows(values);
    lp_moments moments;
    LP_TRY(lp_rows_moments(ctx, arena, &nodes, &moments));
    *shares = moments.mean;
    return LP_OK;
}

/* Diffusion wears small classes away; this gives each the share that it started with. */
static lp_status restore(lp_context *ctx, const float *shares, lp_matrix *values) {
    LP_SCRATCH(scratch);
    float *factors;
    LP_TRY(class_shares(ctx, &scratch, values, &factors));
    for (size_t c = 0; c < values->columns; c++)
        factors[c] = factors[c] > 0 ? shares[c] / factors[c] : 0;
#pragma omp parallel for num_threads(ctx->threads) if (values->rows > 4096)
    for (size_t node = 0; node < values->rows; node++)
        for (size_t c = 0; c < values->columns; c++)
            lp_float_row(values, node)[c] *= factors[c];
    return LP_OK;
}

lp_status lp_graph_correct(lp_context *ctx, const lp_seeds *seeds, const int32_t *cell_of,
                           lp_scores *scores) {
    LP_SCRATCH(scratch);
    float *shares;
    for (size_t node = 0; node < seeds->graph->nodes; node++)
        lp_float_row(&scores->values, node)[seeds->answer_of[scores->rows[cell_of[node]]]] = 1;
    lp_scores_clamp(seeds, scores);
    LP_TRY(class_shares(ctx, &scratch, &scores->values, &shares));
    for (size_t round = 0; round < ROUNDS; round++) {
        LP_TRY(lp_graph_diffuse(ctx, seeds->graph, STEPS, scores->answered, &scores->values));
        LP_TRY(restore(ctx, shares, &scores->values));
        if (round + 1 < ROUNDS)
            sharpen(ctx, seeds->classes, &scores->values);
        lp_scores_clamp(seeds, scores);
    }
    return LP_OK;
}

/* Counts the votes across those of a node's edges that leave the cell, and returns their weight
 * with the abstentions. */
static float poll_edges(const lp_seeds *seeds, const lp_scores *scores, const int32_t *cell_of,
                        const float *trust, int32_t cell, int32_t node, float *votes) {
    const lp_graph *graph = seeds->graph;
    float total = abstaining;
    for (size_t edge = graph->starts[node]; edge < graph->starts[node + 1]; edge++) {
        const int32_t other = cell_of[graph->ends[edge]];
        if (other == cell)
            continue;
        const float weight = graph->transitions[edge] * (trust ? trust[other] : 1);
        total += weight;
        votes[seeds->answer_of[scores->rows[other]]] += weight;
    }
    return total;
}

lp_status lp_graph_border_votes(lp_context *ctx, const lp_seeds *seeds, const lp_scores *scores,
                                const int32_t *cell_of, const float *trust, lp_matrix *votes) {
    const lp_graph *graph = seeds->graph;
    LP_SCRATCH(scratch);
    lp_groups cells;
    LP_TRY(lp_groups_build(ctx, &scratch, cell_of, graph->nodes, scores->count, &cells));
#pragma omp parallel for num_threads(ctx->threads) schedule(dynamic, 4) if (graph->nodes > 4096)
    for (size_t cell = 0; cell < scores->count; cell++) {
        const int32_t own = graph->node_of[scores->rows[cell]];
        const float equals = scores->counts[own];
        float *shares = lp_float_row(votes, cell), total = 0;
        memset(shares, 0, lp_row_size(votes));
        if (equals > 1) {
            /* Other answers on the same node would keep it. */
            for (size_t c = 0; c < seeds->classes; c++)
                shares[c] = equals * lp_float_row(&scores->values, (size_t)own)[c];
            shares[seeds->answer_of[scores->rows[cell]]] -= 1;
            total = equals - 1;
        } else {
            total = poll_edges(seeds, scores, cell_of, trust, (int32_t)cell, own, shares);
            for (size_t i = 0; i < lp_group_size(&cells, cell); i++)
                total += poll_edges(seeds, scores, cell_of, trust, (int32_t)cell,
                                    lp_group_members(&cells, cell)[i], shares);
        }
        for (size_t c = 0; c < seeds->classes; c++)
            shares[c] = fmaxf(shares[c], 0) / total;
    }
    return LP_OK;
}

static lp_status correct(lp_context *ctx, lp_arena *arena, const lp_seeds *seeds,
                         lp_spread *spread) {
    LP_UNUSED(arena);
    LP_SCRATCH(scratch);
    lp_scores scores;
    int32_t *cell_of;
    LP_TRY(lp_scores_new(ctx, &scratch, seeds, &scores));
    LP_TRY(lp_graph_cells(ctx, &scratch, seeds, &scores, &cell_of));
    LP_TRY(lp_graph_correct(ctx, seeds, cell_of, &scores));
    return lp_scores_decide(ctx, seeds, &scores, spread);
}

const lp_propagator lp_propagator_graph = {
    .choice = {"graph", "to the nearest rows, then corrected over the neighbour graph"},
    .needs_space = true,
    .needs_graph = true,
    .spread = correct};
