/* A sweep's statistics, and the methods of a caller's own. */
#include "check.h"

#include "experiment/sweep/costs.h"

#include <jansson.h>
#include <string.h>

TEST(needs_are_interpolated_and_never_extrapolated) {
    const double answers[] = {10, 1000, 2000, 4000}, means[] = {0.5, 0.9, 0.8, 0.9};
    const lp_setup setup = {0};
    lp_point points[LP_COUNT(answers)];
    for (size_t i = 0; i < LP_COUNT(points); i++)
        points[i] = (lp_point){
            .setup = &setup, .answers = answers[i], .score = {.count = 1, .mean = means[i]}};
    const lp_curve curve = {.points = points, .count = LP_COUNT(points)};
    const double cases[][3] = {
        {0.4, 0, 10}, {0.7, 100, 100}, {0.9, 1000, 1000}, {0.91, 4000, INFINITY}};
    for (size_t i = 0; i < LP_COUNT(cases); i++) {
        const lp_interval needed = lp_curve_needs(&curve, cases[i][0], &(size_t){0});
        assert_true(needed.low == cases[i][1] && needed.high == cases[i][2]);
    }
}

/* Darwin's maize, as SciPy tests it, and then tied ranks, counted over all 16 choices of signs. */
TEST(the_signed_rank_test_is_exact) {
    lp_context ctx = lp_context_default();
    const double maize[] = {6, 8, 14, 16, 23, 24, 28, 29, 41, -48, 49, 56, 60, -67, 75};
    double p;
    assert_ok(&ctx, lp_signed_rank_test(&ctx, maize, LP_COUNT(maize), &p));
    assert_near(p, 0.041259765625, 1e-12);
    assert_ok(&ctx, lp_signed_rank_test(&ctx, (double[]){1, 0, -1, 2, 3}, 5, &p));
    assert_near(p, 6.0 / 16, 1e-12);
}

TEST(holm_steps_down_and_never_reverses_the_order) {
    const double p[] = {0.01, 0.04, NAN, 0.03, 0.005}, corrected[] = {0.03, 0.06, NAN, 0.06, 0.02};
    for (size_t i = 0; i < LP_COUNT(p); i++)
        if (isnan(p[i]))
            assert_true(isnan(lp_holm(p, LP_COUNT(p), i)));
        else
            assert_near(lp_holm(p, LP_COUNT(p), i), corrected[i], 1e-12);
}

static bool choose_spaced(void *user, const lp_pool_view *pool, size_t wanted, int32_t *rows) {
    const size_t gap = *(size_t *)user;
    size_t row = 0;
    while (pool->answers[row] >= 0)
        row++;
    for (size_t i = 0; i < wanted; i++)
        rows[i] = (int32_t)(row + i * gap);
    return true;
}

static bool learn_nearest(void *user, const lp_pool_view *pool, int32_t *classes) {
    LP_UNUSED(user);
    for (size_t row = 0; row < pool->rows + pool->test_rows; row++) {
        const float *x = row < pool->rows
                             ? pool->features + row * pool->columns
                             : pool->test_features + (row - pool->rows) * pool->columns;
        double least = INFINITY;
        for (size_t other = 0; other < pool->rows; other++) {
            double squared = 0;
            for (size_t j = 0; j < pool->columns; j++)
                squared += pow(x[j] - pool->features[other * pool->columns + j], 2);
            if (pool->answers[other] >= 0 && squared < least) {
                least = squared;
                classes[row] = pool->answers[other];
            }
        }
    }
    return true;
}

static bool give_up(void *user, const lp_pool_view *pool, int32_t *classes) {
    LP_UNUSED(user, pool, classes);
    return false;
}

static lp_status sweep_iris(lp_context *ctx, lp_own_method method, double *mean) {
    static const char *const options[] = {"features",      "raw", "budget", "10", "rounds", "2",
                                          "test_fraction", "0.2", "trials", "2",  NULL};
    LP_AUTO(lp_data_release) lp_data *data = NULL;
    char *text;
    LP_TRY(lp_data_read(ctx, "iris", NULL, &data));
    const lp_sweep_request request = {.data = (const lp_data *[]){data},
                                      .data_count = 1,
                                      .options = options,
                                      .methods = &method,
                                      .method_count = 1};
    LP_TRY(lp_sweep_run(ctx, &request, &text));
    json_auto_t *result = json_loads(text, 0, NULL);
    free(text);
    const json_t *own = json_array_get(json_object_get(result, "results"), 1);
    assert_string_equal(json_string_value(json_object_get(own, "method")), method.name);
    *mean = json_real_value(json_object_get(own, "mean"));
    return LP_OK;
}

/* Iris is sorted by class, so its first rows teach one class and spaced ones all three. */
TEST(a_callers_methods_select_and_learn) {
    lp_context ctx = lp_context_default();
    lp_own_method method = {.name = "mine", .select = choose_spaced, .user = &(size_t){1}};
    double mean = NAN;
    assert_ok(&ctx, sweep_iris(&ctx, method, &mean));
    assert_true(mean < 0.5);
    method.user = &(size_t){27};
    method.learn = learn_nearest;
    assert_ok(&ctx, sweep_iris(&ctx, method, &mean));
    check(mean > 0.75, "the mean is %g\n", mean);

    method.learn = give_up;
    assert_int_equal(sweep_iris(&ctx, method, &mean), LP_CANCELLED);
    method.user = &(size_t){0};
    assert_int_equal(sweep_iris(&ctx, method, &mean), LP_BAD_INPUT);
    assert_non_null(strstr(ctx.message, "was chosen before"));
    method.user = &(size_t){100};
    assert_int_equal(sweep_iris(&ctx, method, &mean), LP_BAD_INPUT);
    assert_non_null(strstr(ctx.message, "the pool does not have"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(needs_are_interpolated_and_never_extrapolated),
        cmocka_unit_test(the_signed_rank_test_is_exact),
        cmocka_unit_test(holm_steps_down_and_never_reverses_the_order),
        cmocka_unit_test(a_callers_methods_select_and_learn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
