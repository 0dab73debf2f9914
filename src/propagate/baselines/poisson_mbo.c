/* PoissonMBO (Calder, Cook, Thorpe and Slepčev, 2020), with GraphLearning's constants: from the
 * labels of Poisson learning, heat flow with the same sources alternates with a return to labels
 * that have the classes' shares. The paper is given the true shares; here they are the answers'. */
#include "propagate/baselines/poisson.h"

#include <math.h>
#include <string.h>

enum { ROUNDS = 20, STEPS = 40, MOST_ADJUSTMENTS = 1000 };

static const float adjustment = 0.1F, share_tolerance = 1e-3F;

typedef struct scheme {
    const lp_seeds *seeds;
    lp_graph flow;     /* A step on it is u - dt (D - W) u, where 1 / dt is the largest degree. */
    lp_matrix sourced; /* What the sources add to one round's flow, which is linear. */
    float *volumes;    /* Each node's share of the rows that an answer reaches. */
    float *shares, *weights, *sizes; /* For each class. */
    int32_t *labels;                 /* For each node. */
} scheme;

static lp_status make_flow(lp_context *ctx, lp_arena *arena, float dt, scheme *s) {
    const lp_graph *graph = s->seeds->graph;
    lp_graph *flow = &s->flow;
    *flow = *graph;
    LP_NEW(ctx, arena, flow->starts, graph->nodes + 1);
    LP_NEW(ctx, arena, flow->ends, graph->starts[graph->nodes] + graph->nodes);
    LP_NEW(ctx, arena, flow->transitions, graph->starts[graph->nodes] + graph->nodes);
    for (size_t node = 0, at = 0; node < graph->nodes; node++) {
        const float leaving = dt * graph->degrees[node];
        for (size_t e = graph->starts[node]; e < graph->starts[node + 1]; e++) {
            flow->ends[at] = graph->ends[e];
            flow->transitions[at++] = leaving * graph->transitions[e];
        }
        flow->ends[at] = (int32_t)node;
        flow->transitions[at++] = 1 - leaving;
        flow->starts[node + 1] = at;
    }
    return LP_OK;
}

static lp_status add_sources(lp_context *ctx, lp_arena *arena, const lp_scores *sources, float dt,
                             scheme *s) {
    LP_TRY(lp_graph_values_new(ctx, arena, &s->flow, s->seeds->classes, &s->sourced));
    for (size_t step = 0; step < STEPS; step++) {
        LP_TRY(lp_graph_walk(ctx, &s->flow, 1, &s->sourced));
        for (size_t node = 0; node < s->flow.nodes; node++)
            for (size_t c = 0; sources->answered[node] && c < s->seeds->classes; c++)
                lp_float_row(&s->sourced, node)[c] += dt * lp_float_row(&sources->values, node)[c];
    }
    return LP_OK;
}

static lp_status set_up(lp_context *ctx, lp_arena *arena, scheme *s) {
    const lp_seeds *seeds = s->seeds;
    const lp_graph *graph = seeds->graph;
    const float dt = 1 / graph->degrees[lp_largest(graph->degrees, graph->nodes)];
    lp_scores sources;
    bool *reached;
    LP_TRY(lp_poisson_sources(ctx, arena, seeds, &sources));
    LP_TRY(make_flow(ctx, arena, dt, s));
    LP_TRY(add_sources(ctx, arena, &sources, dt, s));
    LP_TRY(lp_reached_parts(ctx, arena, seeds, &reached));
    LP_NEW(ctx, arena, s->volumes, graph->nodes);
    LP_NEW(ctx, arena, s->labels, graph->nodes);
    LP_NEW_GRID(ctx, arena, s->shares, 3, seeds->classes);
    s->weights = s->shares + seeds->classes;
    s->sizes = s->weights + seeds->classes;
    size_t total = 0;
    for (size_t row = 0; row < seeds->rows; row++)
        total += reached[graph->part_of[graph->node_of[row]]];
    for (size_t row = 0; row < seeds->rows; row++)
        if (reached[graph->part_of[graph->node_of[row]]])
            s->volumes[graph->node_of[row]] += 1 / (float)total;
    for (size_t i = 0; i < sources.count; i++)
        s->shares[seeds->answer_of[sources.rows[i]]] += 1 / (float)sources.count;
    for (size_t c = 0; c < seeds->classes; c++)
        s->weights[c] = 1;
    return LP_OK;
}

/* Adds the sources' part, and shifts the least value to 0. */
static void finish_flow(const scheme *s, lp_matrix *u) {
    float least = INFINITY;
    for (size_t node = 0; node < u->rows; node++)
        for (size_t c = 0; c < s->seeds->classes; c++) {
            const float value = lp_float_row(u, node)[c] += lp_float_row(&s->sourced, node)[c];
            least = value < least ? value : least;
        }
    for (size_t node = 0; node < u->rows; node++)
        for (size_t c = 0; c < s->seeds->classes; c++)
            lp_float_row(u, node)[c] -= least;
}

static size_t weighted_best(const scheme *s, const float *values) {
    size_t best = 0;
    float most = -1;
    for (size_t c = 0; c < s->seeds->classes; c++) {
        const float value = values[c] * s->weights[c];
        best = value > most ? c : best;
        most = value > most ? value : most;
    }
    return best;
}

/* Weighs the classes until each wins its share of the rows. */
static void fit_shares(const scheme *s, const lp_matrix *u) {
    const size_t classes = s->seeds->classes;
    const float tolerance = fmaxf(share_tolerance, 1 / (float)u->rows);
    float error = 1;
    for (size_t i = 0; i < MOST_ADJUSTMENTS && error > tolerance; i++) {
        memset(s->sizes, 0, classes * sizeof *s->sizes);
        for (size_t node = 0; node < u->rows; node++)
            s->sizes[weighted_best(s, lp_float_row(u, node))] += s->volumes[node];
        error = 0;
        for (size_t c = 0; c < classes; c++) {
            error = fmaxf(error, fabsf(s->sizes[c] - s->shares[c]));
            s->weights[c] -= adjustment * (s->sizes[c] - s->shares[c]);
        }
        const float largest = s->weights[lp_largest(s->weights, classes)];
        for (size_t c = 0; c < classes; c++)
            s->weights[c] /= largest;
    }
}

/* Makes each row of `u` its label's vector, and says whether any label has changed. */
static bool threshold(const scheme *s, lp_matrix *u) {
    bool changed = false;
    for (size_t node = 0; node < u->rows; node++) {
        float *values = lp_float_row(u, node);
        const int32_t label = (int32_t)lp_largest(values, s->seeds->classes);
        changed |= label != s->labels[node];
        s->labels[node] = label;
        memset(values, 0, lp_row_size(u));
        values[label] = 1;
    }
    return changed;
}

static lp_status solve(lp_context *ctx, lp_arena *arena, const lp_seeds *seeds, lp_spread *spread) {
    LP_UNUSED(arena);
    LP_SCRATCH(scratch);
    scheme s = {.seeds = seeds};
    lp_scores scores;
    lp_matrix *u = &scores.values;
    LP_TRY(set_up(ctx, &scratch, &s));
    LP_TRY(lp_poisson_scores(ctx, &scratch, seeds, &scores));
    for (size_t round = 0; round < ROUNDS; round++) {
        LP_TRY(lp_progress(ctx, "propagating", (double)round / ROUNDS));
        if (!threshold(&s, u) && round)
            round = ROUNDS - 1; /* One more gives the scores behind these labels. */
        LP_TRY(lp_graph_walk(ctx, &s.flow, STEPS, u));
        finish_flow(&s, u);
        fit_shares(&s, u);
        for (size_t node = 0; node < u->rows; node++)
            for (size_t c = 0; c < seeds->classes; c++)
                lp_float_row(u, node)[c] *= s.weights[c];
    }
    return lp_scores_decide(ctx, seeds, &scores, spread);
}

const lp_propagator lp_propagator_poisson_mbo = {
    .choice = {"poisson-mbo",
               "Poisson learning, sharpened by graph cuts of fixed sizes (Calder et al.)"},
    .needs_graph = true,
    .spread = solve};
