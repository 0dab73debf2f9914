/* Properties of the parsers: numbers, round trips, and files that are cut or altered anywhere. */
#include "check.h"

#include "../fuzz/targets.h"
#include "base/number.h"
#include "dataset/identity/identity.h"
#include "io/export.h"

#include <glob.h>

TEST(numbers_are_parsed_exactly_as_strtod_parses_them) {
    lp_random random = lp_random_seeded(1);
    for (int i = 0; i < 200000; i++) {
        char text[128];
        const double size = pow(10, (double)lp_random_below(&random, 60) - 30);
        const double number = (lp_random_unit(&random) - 0.5) * size;
        const int digits = (int)lp_random_below(&random, 24);
        if (i % 2)
            snprintf(text, sizeof text, "%.*f", digits, number);
        else
            snprintf(text, sizeof text, "%.*e", digits, number);
        double value;
        check(lp_parse_number(text, &value) && value == strtod(text, NULL), "%s\n", text);
    }
    /* Halfway between two doubles, and a hair to either side. */
    static const char *const ties[] = {"9007199254740993", "9007199254740993.001",
                                       "4503599627370497.5", "4503599627370496.499"};
    static const char *const wrong[] = {"",   "-",    ".",   "1e",    "1e+", "e5",
                                        "1 ", "0x10", "nan", "1e999", "1,5", "--1"};
    double value;
    for (size_t i = 0; i < LP_COUNT(ties); i++)
        check(lp_parse_number(ties[i], &value) && value == strtod(ties[i], NULL), "%s\n", ties[i]);
    for (size_t i = 0; i < LP_COUNT(wrong); i++)
        check(!lp_parse_number(wrong[i], &value), "%s\n", wrong[i]);
}

/* On the heap at its exact size, so that ASan sees any read past the end. */
static lp_status try_copy(lp_context *ctx, fuzz_target *run, const uint8_t *bytes, size_t size,
                          lp_random *random) {
    uint8_t *copy = memcpy(malloc(lp_max(size, 1)), bytes, size);
    for (size_t i = 0; random && i <= lp_random_below(random, 3); i++)
        copy[lp_random_below(random, lp_min(size, 1024))] = (uint8_t)lp_random_below(random, 256);
    *ctx->message = '\0';
    const lp_status status = run(ctx, copy, size);
    free(copy);
    assert_true(status == LP_OK || *ctx->message);
    return status;
}

static void abuse_seed(lp_context *ctx, const struct named_target *target, const char *path) {
    LP_INPUT(seed);
    assert_ok(ctx, lp_input_open(ctx, path, &seed));
    assert_ok(ctx, lp_input_peek(ctx, &seed, SIZE_MAX));
    assert_ok(ctx, try_copy(ctx, target->run, seed.head, seed.head_size, NULL));
    for (size_t size = 0; size < seed.head_size; size += 1 + size / 1024) {
        const lp_status status = try_copy(ctx, target->run, seed.head, size, NULL);
        check(status != LP_OK || !target->knows_its_end, "%s, cut to %zu bytes\n", path, size);
    }
    lp_random random = lp_random_seeded(1);
    for (int i = 0; i < 300; i++)
        try_copy(ctx, target->run, seed.head, seed.head_size, &random);
}

TEST(a_cut_or_altered_file_is_read_or_refused) {
    lp_context ctx = lp_context_default();
    ctx.threads = 1;
    for (size_t t = 0; t < LP_COUNT(fuzz_targets); t++) {
        LP_AUTO(globfree) glob_t found = {0};
        assert_int_equal(glob(fuzz_targets[t].seeds, 0, NULL, &found), 0);
        for (size_t i = 0; i < found.gl_pathc; i++)
            abuse_seed(&ctx, &fuzz_targets[t], found.gl_pathv[i]);
    }
}

static lp_data *random_data(lp_context *ctx, lp_arena *arena, lp_random *random) {
    static const char *const labels[] = {"7",     "0.5",        "a,b", "\"",
                                         " x",    "=1+1",       "'-a", "'-1'",
                                         "-1'",   "two\nlines", "猫",  "a;b|c|d|e|f|g|h",
                                         "label", "# x"};
    const size_t rows = 1 + lp_random_below(random, 30), columns = 1 + lp_random_below(random, 6);
    const double size = pow(10, (double)lp_random_below(random, 24) - 10);
    const bool bytes = lp_random_below(random, 3) == 0;
    float *values = zeros(arena, rows * columns, sizeof *values);
    for (size_t at = 0; at < rows * columns; at++)
        values[at] = bytes ? (float)lp_random_below(random, 256)
                           : (float)((lp_random_unit(random) - 0.5) * size);
    lp_data *data;
    assert_ok(ctx, lp_data_wrap(ctx, values, LP_FLOAT, rows, columns, (lp_shape){0}, &data));
    assert_ok(ctx, lp_data_make_labels(ctx, data));
    for (size_t row = 0; row < rows; row++)
        assert_ok(ctx, lp_classes_add(ctx, &data->arena, &data->classes,
                                      labels[lp_random_below(random, LP_COUNT(labels))],
                                      &data->labels[row]));
    return data;
}

TEST(what_is_written_is_read_back) {
    static lp_status (*const writers[])(lp_context *, FILE *, const lp_data *) = {lp_export_csv,
                                                                                  lp_export_npz};
    lp_context ctx = lp_context_default();
    lp_random random = lp_random_seeded(1);
    for (size_t i = 0; i < 1000; i++) {
        LP_SCRATCH(scratch);
        LP_AUTO(lp_data_release) lp_data *data = random_data(&ctx, &scratch, &random);
        LP_AUTO(lp_data_release) lp_data *back = NULL;
        LP_AUTO(free_text) char *text = NULL;
        size_t size;
        FILE *stream = open_memstream(&text, &size);
        assert_ok(&ctx, writers[i % 2](&ctx, stream, data));
        fclose(stream);
        LP_AUTO(lp_input_close) lp_input input = lp_input_memory("copy", text, size);
        assert_ok(&ctx, lp_data_new(&ctx, "copy", &back));
        assert_ok(&ctx, lp_read_any(&ctx, &input, &(lp_request){&(lp_read_options){0}}, back));
        check(back->values.rows == data->values.rows && back->labels, "%s\n", text);
        for (size_t row = 0; row < data->values.rows; row++) {
            check(lp_row_fingerprint(back, row, false) == lp_row_fingerprint(data, row, false),
                  "%s\n", text);
            assert_string_equal(lp_data_label(back, row), lp_data_label(data, row));
        }
    }
}

TEST(images_have_no_origin_and_whole_floats_become_bytes) {
    lp_context ctx = lp_context_default();
    const double doubles[] = {0.1, 0.3, 0.1, 0.7};
    const float floats[] = {0, 255, 7, 1};
    LP_AUTO(lp_data_release) lp_data *images = NULL;
    LP_AUTO(lp_data_release) lp_data *bytes = NULL;
    assert_ok(&ctx, lp_data_wrap(&ctx, doubles, LP_DOUBLE, 2, 2, (lp_shape){1, 2, 1}, &images));
    assert_null(images->origin);
    assert_near(lp_value(&images->values, 1, 0), 0.1F, 0);
    assert_ok(&ctx, lp_data_wrap(&ctx, floats, LP_FLOAT, 2, 2, (lp_shape){0}, &bytes));
    assert_int_equal(bytes->values.type, LP_BYTE);
    assert_memory_equal(bytes->values.values, "\0\xff\7\1", 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_parsed_exactly_as_strtod_parses_them),
        cmocka_unit_test(a_cut_or_altered_file_is_read_or_refused),
        cmocka_unit_test(what_is_written_is_read_back),
        cmocka_unit_test(images_have_no_origin_and_whole_floats_become_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
