#include "check.h"
#include "recall.h"

#include "graph/graph.h"
#include "neighbours/nearest.h"

static lp_graph build(lp_arena *arena, const lp_matrix *x) {
    lp_context ctx = lp_context_default();
    lp_graph graph;
    assert_ok(&ctx, lp_graph_build(&ctx, arena, x, LP_USUAL_NEIGHBOURS, &graph));
    return graph;
}

TEST(exact_neighbours_survive_a_large_offset) {
    lp_context ctx = lp_context_default();
    LP_SCRATCH(arena);
    const lp_matrix x = random_blobs(&arena, LP_FLOAT, 300, 6, 3, 0.01);
    const lp_rows rows = lp_all_rows(&x);
    lp_neighbours found;
    assert_ok(&ctx, lp_neighbours_exact(&ctx, &arena, &rows, &rows, 5, &found));
    for (size_t at = 0; at < x.rows * found.k; at++) {
        const size_t row = at / found.k;
        const double own = squared_distance(&x, row, &x, (size_t)found.index[at]);
        size_t nearer = 0;
        for (size_t other = 0; other < x.rows; other++)
            nearer += squared_distance(&x, row, &x, other) < (1 - 1e-5) * own;
        assert_true(nearer <= at % found.k);
    }
}

TEST(the_lists_find_nearly_all_neighbours) {
    lp_context ctx = lp_context_default();
    LP_SCRATCH(arena);
    const lp_matrix x = random_blobs(&arena, LP_FLOAT, 8000, 8, 4, 80);
    const lp_graph graph = build(&arena, &x);
    double recall;
    assert_ok(&ctx, graph_recall(&ctx, &graph, &x, &recall));
    assert_int_equal(graph.nodes, x.rows);
    assert_true(recall > 0.97);
}

TEST(weights_are_symmetric_and_distant_blobs_are_parts) {
    LP_SCRATCH(arena);
    const lp_matrix x = random_blobs(&arena, LP_BYTE, 600, 12, 3, 20);
    const lp_graph graph = build(&arena, &x);
    assert_int_equal(graph.parts, 3);
    for (size_t node = 0; node < graph.nodes; node++) {
        double total = 0;
        for (size_t e = graph.starts[node]; e < graph.starts[node + 1]; e++) {
            const int32_t end = graph.ends[e];
            double back = 0;
            for (size_t f = graph.starts[end]; f < graph.starts[end + 1]; f++)
                back +=
                    (size_t)graph.ends[f] == node ? graph.transitions[f] * graph.degrees[end] : 0;
            assert_near(back, graph.transitions[e] * graph.degrees[node], 1e-6);
            total += graph.transitions[e];
        }
        assert_near(total, 1, 1e-5);
        assert_int_equal(graph.part_of[node], graph.part_of[graph.node_of[graph.row_of[node] % 3]]);
    }
}

TEST(near_duplicates_make_no_islands) {
    static const double jitters[] = {0, 0.5};
    for (size_t i = 0; i < LP_COUNT(jitters); i++) {
        LP_SCRATCH(arena);
        const lp_matrix x = random_blobs(&arena, LP_FLOAT, 200 * 25, 10, 200, jitters[i]);
        assert_int_equal(build(&arena, &x).parts, 1);
    }
}

TEST(one_row_is_a_graph) {
    LP_SCRATCH(arena);
    const lp_matrix x = random_blobs(&arena, LP_FLOAT, 1, 3, 1, 0);
    assert_near(build(&arena, &x).transitions[0], 1, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exact_neighbours_survive_a_large_offset),
        cmocka_unit_test(the_lists_find_nearly_all_neighbours),
        cmocka_unit_test(weights_are_symmetric_and_distant_blobs_are_parts),
        cmocka_unit_test(near_duplicates_make_no_islands),
        cmocka_unit_test(one_row_is_a_graph),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
