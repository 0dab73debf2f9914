/* The standard methods against dense solves of their papers' equations. */
#include "check.h"

#include "propagate/propagate.h"

#include <gsl/gsl_linalg.h>

enum { ROWS = 150, CLASSES = 3, ANSWERS = 10 };

typedef struct problem {
    lp_graph graph;
    int32_t answer_of[ROWS];
    double weights[ROWS][ROWS], degrees[ROWS];
    double system[ROWS][ROWS], sides[CLASSES][ROWS];
} problem;

static problem *problem_new(lp_arena *arena) {
    lp_context ctx = lp_context_default();
    problem *p = zeros(arena, 1, sizeof *p);
    const lp_matrix x = random_blobs(arena, LP_FLOAT, ROWS, 4, CLASSES, 200);
    const lp_graph *graph = &p->graph;
    assert_ok(&ctx, lp_graph_build(&ctx, arena, &x, LP_USUAL_NEIGHBOURS, &p->graph));
    check(graph->parts == 1 && graph->nodes == ROWS, "the graph is not whole\n");
    for (size_t row = 0; row < ROWS; row++) {
        const int32_t node = graph->node_of[row];
        p->answer_of[row] = row < ANSWERS ? (int32_t)row % CLASSES : LP_NO_CLASS;
        p->degrees[row] = graph->degrees[node];
        for (size_t e = graph->starts[node]; e < graph->starts[node + 1]; e++)
            p->weights[row][graph->row_of[graph->ends[e]]] =
                graph->transitions[e] * p->degrees[row];
    }
    return p;
}

/* Both the best class and its lead must be those of the dense solution. */
static void compare(lp_arena *arena, problem *p, const lp_propagator *method, bool as_shares) {
    gsl_matrix system = gsl_matrix_view_array(*p->system, ROWS, ROWS).matrix;
    gsl_linalg_cholesky_decomp1(&system);
    for (size_t c = 0; c < CLASSES; c++) {
        gsl_vector side = gsl_vector_view_array(p->sides[c], ROWS).vector;
        gsl_linalg_cholesky_svx(&system, &side);
    }
    lp_context ctx = lp_context_default();
    const lp_seeds seeds = {ROWS, CLASSES, p->answer_of, .graph = &p->graph};
    lp_spread spread;
    assert_ok(&ctx, lp_propagate(&ctx, arena, method, &seeds, &spread));
    for (size_t row = ANSWERS; row < ROWS; row++) {
        const size_t best = (size_t)spread.labels[row];
        const double own = p->sides[best][row], a = p->sides[(best + 1) % CLASSES][row];
        const double b = p->sides[(best + 2) % CLASSES][row];
        assert_near(-spread.remoteness[row], (own - fmax(a, b)) / (as_shares ? own + a + b : 1),
                    1e-4);
    }
}

TEST(laplace) {
    LP_SCRATCH(arena);
    problem *p = problem_new(&arena);
    for (size_t i = 0; i < ROWS; i++) {
        p->system[i][i] = p->degrees[i];
        for (size_t j = 0; i >= ANSWERS && j < ROWS; j++)
            if (j < ANSWERS)
                p->sides[p->answer_of[j]][i] += p->weights[i][j];
            else
                p->system[i][j] -= p->weights[i][j];
    }
    compare(&arena, p, &lp_propagator_laplace, false);
}

TEST(spreading) {
    LP_SCRATCH(arena);
    problem *p = problem_new(&arena);
    for (size_t i = 0; i < ROWS; i++) {
        if (i < ANSWERS)
            p->sides[p->answer_of[i]][i] = 1;
        for (size_t j = 0; j < ROWS; j++)
            p->system[i][j] =
                (i == j) - 0.99 * p->weights[i][j] / sqrt(p->degrees[i] * p->degrees[j]);
    }
    compare(&arena, p, &lp_propagator_spreading, true);
}

TEST(the_percentile_keeps_ties_and_never_empties_a_group) {
    lp_context ctx = lp_context_default();
    const lp_spread spread = {(int32_t[]){0, 0, 0, 0, 1, 1, 1}, (float[]){4, 1, 3, 2, 7, 7, 7},
                              (int32_t[]){0, 0, 0, 0, 1, 1, 1}, 2};
    bool kept[7];
    assert_ok(&ctx, lp_spread_keep(&ctx, &spread, LP_COUNT(kept), 75, kept));
    assert_memory_equal(kept, ((bool[]){0, 1, 1, 1, 1, 1, 1}), sizeof kept);
    assert_ok(&ctx, lp_spread_keep(&ctx, &spread, LP_COUNT(kept), 0, kept));
    assert_memory_equal(kept, ((bool[]){0, 1, 0, 0, 1, 1, 1}), sizeof kept);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(laplace),
        cmocka_unit_test(spreading),
        cmocka_unit_test(the_percentile_keeps_ties_and_never_empties_a_group),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
