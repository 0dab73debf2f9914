/* Random walks over the graph, and the linear systems that are their limits. */
#include "graph/graph.h"

#include "kernels/kernels.h"

#include <math.h>
#include <string.h>

enum { CHUNK = 1024, CUT_SAMPLE = 5000, MOST_ITERATIONS = 2000 };

static const double tolerance = 1e-5; /* Of the residual's norm, relative to its first. */

lp_status lp_graph_values_new(lp_context *ctx, lp_arena *arena, const lp_graph *graph,
                              size_t columns, lp_matrix *values) {
    return lp_matrix_new(ctx, arena, LP_FLOAT, graph->nodes, lp_round_up(columns, LP_PAD), values);
}

/* Nodes that are `fixed`, which may be NULL, keep their rows. */
static void step(const lp_context *ctx, const lp_graph *graph, size_t columns, const bool *fixed,
                 const float *from, float *to) {
    const lp_kernels *kernels = lp_kernels_pick();
#pragma omp parallel for num_threads(ctx->threads) if (graph->nodes > 2 * CHUNK)
    for (size_t first = 0; first < graph->nodes; first += CHUNK) {
        const size_t count = lp_min(CHUNK, graph->nodes - first);
        kernels->blend(graph->starts + first, count, graph->ends, graph->transitions, from, columns,
                       to + first * columns);
        for (size_t node = first; fixed && node < first + count; node++)
            if (fixed[node])
                memcpy(to + node * columns, from + node * columns, columns * sizeof *to);
    }
}

lp_status lp_graph_diffuse(lp_context *ctx, const lp_graph *graph, size_t steps, const bool *fixed,
                           lp_matrix *values) {
    LP_SCRATCH(scratch);
    lp_matrix buffers[2] = {*values};
    LP_TRY(lp_graph_values_new(ctx, &scratch, graph, values->columns, &buffers[1]));
    for (size_t done = 0; done < steps; done++)
        step(ctx, graph, values->columns, fixed, buffers[done % 2].values,
             buffers[1 - done % 2].values);
    if (steps % 2)
        memcpy(values->values, buffers[1].values, values->rows * lp_row_size(values));
    return LP_OK;
}

lp_status lp_graph_walk(lp_context *ctx, const lp_graph *graph, size_t steps, lp_matrix *values) {
    return lp_graph_diffuse(ctx, graph, steps, NULL, values);
}

double lp_graph_cut(const lp_graph *graph, const int32_t *labels) {
    double cut = 0, nodes = 0;
    for (size_t node = 0; node < graph->nodes;
         node += lp_ceil_div(graph->nodes, CUT_SAMPLE), nodes++)
        for (size_t e = graph->starts[node]; e < graph->starts[node + 1]; e++)
            if (labels[graph->row_of[node]] != labels[graph->row_of[graph->ends[e]]])
                cut += graph->transitions[e];
    return cut / nodes;
}

/* Conjugate gradients on LP_PAD columns side by side. P is symmetric in the inner product that the
 * degrees weigh, so all products are taken in that one. */
typedef float lanes[LP_PAD];

typedef struct solver {
    const lp_graph *graph;
    float follow;
    const bool *fixed;
    lanes *solution, *residual, *direction, *image;
} solver;

static void inner_products(const solver *s, lanes *a, lanes *b, double *sums) {
    memset(sums, 0, LP_PAD * sizeof *sums);
    for (size_t first = 0; first < s->graph->nodes; first += CHUNK) {
        lanes part = {0};
        for (size_t node = first; node < lp_min(first + CHUNK, s->graph->nodes); node++)
#pragma omp simd
            for (size_t j = 0; j < LP_PAD; j++)
                part[j] += s->graph->degrees[node] * a[node][j] * b[node][j];
        for (size_t j = 0; j < LP_PAD; j++)
            sums[j] += part[j];
    }
}

/* image = (I - follow P) direction, on the nodes that are not fixed. */
static void apply(const lp_context *ctx, const solver *s) {
    step(ctx, s->graph, LP_PAD, NULL, *s->direction, *s->image);
    for (size_t node = 0; node < s->graph->nodes; node++) {
        const float loose = s->fixed && s->fixed[node] ? 0 : 1;
#pragma omp simd
        for (size_t j = 0; j < LP_PAD; j++)
            s->image[node][j] = loose * (s->direction[node][j] - s->follow * s->image[node][j]);
    }
}

static void combine(const solver *s, lanes *out, lanes *a, const lanes factors, float sign,
                    lanes *b) {
    for (size_t node = 0; node < s->graph->nodes; node++)
#pragma omp simd
        for (size_t j = 0; j < LP_PAD; j++)
            out[node][j] = a[node][j] + sign * factors[j] * b[node][j];
}

/* Starts from u = b, which `solution` holds; the residual is then follow P b. */
static lp_status converge(lp_context *ctx, const solver *s, bool *stopped) {
    step(ctx, s->graph, LP_PAD, NULL, *s->solution, *s->residual);
    for (size_t node = 0; node < s->graph->nodes; node++)
        for (size_t j = 0; j < LP_PAD; j++)
            s->direction[node][j] = s->residual[node][j] *=
                s->fixed && s->fixed[node] ? 0 : s->follow;
    double first[LP_PAD], norms[LP_PAD], sums[LP_PAD];
    inner_products(s, s->residual, s->residual, first);
    memcpy(norms, first, sizeof norms);
    for (size_t iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
        apply(ctx, s);
        inner_products(s, s->direction, s->image, sums);
        lanes factors;
        double worst = 0;
        for (size_t j = 0; j < LP_PAD; j++) {
            const bool open = norms[j] > tolerance * tolerance * first[j] && sums[j] > 0;
            factors[j] = open ? (float)(norms[j] / sums[j]) : 0;
            worst = fmax(worst, open ? sqrt(norms[j] / first[j]) : 0);
        }
        if (worst == 0)
            return LP_OK;
        LP_TRY(lp_progress(ctx, "propagating", fmax(0, log(worst) / log(tolerance))));
        combine(s, s->solution, s->solution, factors, 1, s->direction);
        combine(s, s->residual, s->residual, factors, -1, s->image);
        inner_products(s, s->residual, s->residual, sums);
        for (size_t j = 0; j < LP_PAD; j++) {
            factors[j] = factors[j] > 0 ? (float)(sums[j] / norms[j]) : 0;
            norms[j] = sums[j];
        }
        combine(s, s->direction, s->residual, factors, 1, s->direction);
    }
    *stopped = true;
    return LP_OK;
}

lp_status lp_graph_solve(lp_context *ctx, const lp_graph *graph, float follow, const bool *fixed,
                         lp_matrix *values) {
    LP_SCRATCH(scratch);
    solver s = {.graph = graph, .follow = follow, .fixed = fixed};
    bool stopped = false;
    LP_NEW(ctx, &scratch, s.solution, graph->nodes);
    LP_NEW(ctx, &scratch, s.residual, graph->nodes);
    LP_NEW(ctx, &scratch, s.direction, graph->nodes);
    LP_NEW(ctx, &scratch, s.image, graph->nodes);
    for (size_t column = 0; column < values->columns; column += LP_PAD) {
        for (size_t node = 0; node < graph->nodes; node++)
            memcpy(s.solution[node], lp_float_row(values, node) + column, sizeof(lanes));
        LP_TRY(converge(ctx, &s, &stopped));
        for (size_t node = 0; node < graph->nodes; node++)
            memcpy(lp_float_row(values, node) + column, s.solution[node], sizeof(lanes));
    }
    if (stopped)
        lp_note(ctx,
                "propagation stopped at its limit of %d steps before it converged; rows far from "
                "every answer may have the wrong label",
                MOST_ITERATIONS);
    return LP_OK;
}
