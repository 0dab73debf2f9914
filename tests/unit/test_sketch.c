#include "check.h"

#include "kmeans/sketch.h"

/* With few blobs and no spread the sketch holds all of a distance, so only its error bound is left.
 */
TEST(no_rows_are_nearer_than_their_sketches) {
    const lp_kernels *kernels;
    lp_context ctx = lp_context_default();
    for (size_t level = 0; (kernels = lp_kernels_at(level)); level++)
        for (int round = 0; round < 4; round++) {
            LP_SCRATCH(arena);
            const lp_matrix x = random_blobs(&arena, round % 2 ? LP_BYTE : LP_FLOAT, 700, 90, 9,
                                             round / 2 ? 30 : 0);
            lp_sketch sketch;
            assert_ok(&ctx, lp_sketch_new(&ctx, &arena, &x, &sketch));
            const lp_sketch_probe probes[] = {lp_sketch_probe_of(&sketch, 0),
                                              lp_sketch_probe_of(&sketch, 600)};
            float bounds[2][LP_SKETCH_CHUNK];
            lp_sketch_compare(kernels, &sketch, 1, probes, 2, *bounds);
            for (size_t p = 0; p < 2; p++)
                for (size_t row = LP_SKETCH_CHUNK; row < x.rows; row++) {
                    const double exact = squared_distance(&x, 600 * p, &x, row);
                    const double bound = bounds[p][row - LP_SKETCH_CHUNK] + probes[p].norm;
                    check(bound <= exact && bound > exact - 30000, "%g for %g\n", bound, exact);
                }
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_rows_are_nearer_than_their_sketches)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
