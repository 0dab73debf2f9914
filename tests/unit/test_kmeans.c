#include "check.h"

#include "kmeans/kmeans.h"

TEST(bounds_never_hide_a_nearer_centre) {
    static const size_t widths[] = {1, 5, 70};
    lp_context ctx = lp_context_default();
    for (size_t trial = 0; trial < 2 * LP_COUNT(widths); trial++) {
        LP_SCRATCH(arena);
        const lp_matrix x =
            random_blobs(&arena, trial % 2 ? LP_BYTE : LP_FLOAT, 1500, widths[trial / 2], 7, 150);
        const lp_kmeans_options options = lp_kmeans_defaults(20);
        lp_clusters found;
        assert_ok(&ctx, lp_kmeans(&ctx, &arena, &x, &options, &found));
        assert_true(found.converged);
        for (size_t row = 0; row < x.rows; row++) {
            const double own = squared_distance(&x, row, &found.centres, (size_t)found.of_row[row]);
            assert_near(found.squared[row], own, 1e-5 * own);
            for (size_t c = 0; c < found.centres.rows; c++)
                assert_true(own <= (1 + 1e-5) * squared_distance(&x, row, &found.centres, c));
        }
    }
}

TEST(there_are_no_more_clusters_than_distinct_rows) {
    lp_context ctx = lp_context_default();
    LP_SCRATCH(arena);
    const lp_matrix x = random_blobs(&arena, LP_FLOAT, 17, 3, 9, 0);
    const lp_kmeans_options options = lp_kmeans_defaults(10);
    lp_clusters found;
    assert_ok(&ctx, lp_kmeans(&ctx, &arena, &x, &options, &found));
    assert_int_equal(found.centres.rows, 9);
    assert_near(found.inertia, 0, 1e-6);
}

TEST(anchors_stay_in_their_clusters) {
    lp_context ctx = lp_context_default();
    LP_SCRATCH(arena);
    const lp_matrix x = random_blobs(&arena, LP_FLOAT, 300, 4, 3, 10);
    lp_kmeans_options options = lp_kmeans_defaults(4);
    options.anchors = (const int32_t[]){0, 3, 6};
    options.anchor_count = 3;
    lp_clusters found;
    assert_ok(&ctx, lp_kmeans(&ctx, &arena, &x, &options, &found));
    for (size_t i = 0; i < options.anchor_count; i++)
        assert_int_equal(found.of_row[options.anchors[i]], i);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bounds_never_hide_a_nearer_centre),
        cmocka_unit_test(there_are_no_more_clusters_than_distinct_rows),
        cmocka_unit_test(anchors_stay_in_their_clusters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
