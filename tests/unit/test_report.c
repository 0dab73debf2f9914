#include "check.h"

#include "graph/map.h"
#include "neighbours/nearest.h"
#include "report/scores.h"

#include <string.h>

TEST(ticks_are_round_apart_and_in_range) {
    lp_random random = lp_random_seeded(0);
    for (int round = 0; round < 500; round++) {
        const lp_axis axis = {.log = round % 2};
        const double low = pow(10, 12 * lp_random_unit(&random) - 6);
        const double values[] = {low, low * (1 + pow(10, 9 * lp_random_unit(&random) - 4)), NAN};
        lp_scale scale = lp_scale_new(&axis);
        lp_scale_cover(&scale, values, LP_COUNT(values));
        lp_scale_finish(&scale);
        scale.to = 600;
        lp_ticks ticks;
        lp_scale_ticks(&scale, 40, &ticks);
        check(ticks.count >= 2, "%zu ticks from %g to %g\n", ticks.count, low, values[1]);
        double last = -40;
        for (size_t i = 0; i < ticks.count; i++) {
            const double pixel = lp_scale_pixel(&scale, ticks.values[i]);
            assert_true(pixel - last > 39.99 && pixel < 600.01);
            assert_near(strtod(ticks.texts[i], NULL), ticks.values[i], 1e-9 * fabs(scale.high));
            last = pixel;
        }
    }
}

TEST(a_plot_of_many_points_stays_small) {
    enum { POINTS = 300000 };
    lp_context ctx = lp_context_default();
    LP_SCRATCH(arena);
    double *values = zeros(&arena, 2 * POINTS, sizeof *values);
    lp_random random = lp_random_seeded(0);
    for (size_t i = 0; i < 2 * POINTS; i++)
        values[i] = lp_random_unit(&random);
    const lp_series points = {LP_MARK_POINTS, NULL, POINTS, values, values + POINTS};
    FILE *stream = tmpfile();
    assert_ok(&ctx, lp_plot_write(&ctx, stream,
                                  &(lp_plot){.series = &points, 1, .width = 300, .height = 300}));
    assert_in_range(ftell(stream), 100000, 500000);
    fclose(stream);
}

static void assert_table(const lp_table *table, lp_table_form form, const char *part) {
    char text[512] = "";
    FILE *stream = fmemopen(text, sizeof text, "w");
    lp_table_write(stream, table, form);
    fclose(stream);
    check(strstr(text, part), "%s\n", text);
}

TEST(tables_escape_their_text) {
    lp_context ctx = lp_context_default();
    LP_SCRATCH(arena);
    lp_table table = {&arena, 2, 1};
    assert_ok(&ctx, lp_table_add_all(&ctx, &table, (const char *[]){"a", "b", "<x|y_&", NULL}));
    assert_ok(&ctx, lp_table_add_percent(&ctx, &table, 0.5));
    assert_table(&table, LP_TABLE_HTML, "&#60;x|y_&#38;<td>50.00%");
    assert_table(&table, LP_TABLE_TEXT, "a            b\n<x|y_&  50.00%\n");
    assert_table(&table, LP_TABLE_MARKDOWN, "|---|--:|\n| \\<x\\|y\\_\\& | 50.00% |");
    assert_table(&table, LP_TABLE_LATEX, "<x|y\\_\\& & 50.00\\% \\\\");
}

TEST(the_top_scores_come_first) {
    size_t top[3];
    assert_int_equal(lp_rank_top((float[]){1, NAN, 5, 2, 5, 0}, 6, 3, top), 3);
    assert_memory_equal(top, ((size_t[]){2, 4, 3}), sizeof top);
}

TEST(the_map_keeps_blobs_apart) {
    enum { BLOBS = 7 };
    lp_context ctx = lp_context_default();
    LP_SCRATCH(arena);
    const lp_matrix x = random_blobs(&arena, LP_FLOAT, LP_MAP_ROWS + 500, 12, BLOBS, 40);
    const lp_rows rows = lp_all_rows(&x);
    lp_map map;
    assert_ok(&ctx, lp_map_rows(&ctx, &arena, &rows, &map));
    const lp_matrix flat = {LP_FLOAT, x.rows, 2, zeros(&arena, 2 * x.rows, sizeof(float))};
    for (size_t row = 0; row < x.rows; row++)
        memcpy(lp_row(&flat, row), (float[]){(float)map.x[row], (float)map.y[row]},
               lp_row_size(&flat));
    const lp_rows spots = lp_all_rows(&flat);
    lp_neighbours near;
    assert_ok(&ctx, lp_neighbours_exact(&ctx, &arena, &spots, &spots, 10, &near));
    size_t strangers = 0;
    for (size_t i = 0; i < x.rows * near.k; i++)
        strangers += (size_t)near.index[i] % BLOBS != i / near.k % BLOBS;
    assert_in_range(strangers, 0, x.rows * near.k / 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ticks_are_round_apart_and_in_range),
        cmocka_unit_test(a_plot_of_many_points_stays_small),
        cmocka_unit_test(tables_escape_their_text),
        cmocka_unit_test(the_top_scores_come_first),
        cmocka_unit_test(the_map_keeps_blobs_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
