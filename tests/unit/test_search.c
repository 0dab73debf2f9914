#include "check.h"

#include "neighbours/pairs.h"
#include "neighbours/search.h"

static const size_t widths[] = {1, 2, 3, 13, 70};

/* Runs a check on bytes and floats of each width, with each set of kernels. */
static void on_every_input(void (*examine)(lp_context *, lp_arena *, const lp_matrix *)) {
    lp_context ctx = lp_context_default();
    for (size_t level = 0; lp_kernels_at(level); level++) {
        setenv("LABELPROP_KERNELS", lp_kernels_at(level)->name, 1);
        for (size_t trial = 0; trial < 2 * LP_COUNT(widths); trial++) {
            LP_SCRATCH(arena);
            const lp_matrix x =
                random_blobs(&arena, trial % 2 ? LP_BYTE : LP_FLOAT, 531, widths[trial / 2], 5, 90);
            examine(&ctx, &arena, &x);
        }
    }
}

static void check_matrix(lp_context *ctx, lp_arena *arena, const lp_matrix *x) {
    const lp_rows rows = lp_all_rows(x);
    lp_matrix squared;
    assert_ok(ctx, lp_pairs_matrix(ctx, arena, &rows, false, &squared));
    for (size_t i = 0; i < x->rows; i += 5)
        for (size_t j = 0; j < squared.columns; j++) {
            const float found = lp_value(&squared, i, j);
            if (j < x->rows)
                assert_near(found, squared_distance(x, i, x, j), 1e-6 * found);
            else
                assert_true(isinf(found));
        }
}

TEST(exact_forms_have_no_error_bound) {
    on_every_input(check_matrix);
}

static void check_neighbours(lp_context *ctx, lp_arena *arena, const lp_matrix *x) {
    enum { K = 40 };
    lp_neighbours found;
    assert_ok(ctx, lp_neighbours_search(ctx, arena, x, x, K, &found));
    for (size_t i = 0; i < x->rows; i += 5) {
        for (size_t at = i * K; at < (i + 1) * K; at++)
            assert_near(found.squared[at], squared_distance(x, i, x, (size_t)found.index[at]),
                        1e-6 * found.squared[at]);
        for (size_t at = i * K + 1; at < (i + 1) * K; at++)
            assert_true(found.squared[at - 1] < found.squared[at] ||
                        found.index[at - 1] < found.index[at]);
        size_t nearer = 0;
        for (size_t j = 0; j < x->rows; j++)
            nearer += squared_distance(x, i, x, j) < (1 - 1e-6) * lp_neighbours_reach(&found, i);
        assert_true(nearer < K);
    }
}

TEST(a_search_misses_no_nearer_row) {
    on_every_input(check_neighbours);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exact_forms_have_no_error_bound),
        cmocka_unit_test(a_search_misses_no_nearer_row),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
