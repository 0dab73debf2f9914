/* Every kernel of every set that this processor runs, against doubles. */
#include "check.h"

#include "kernels/kernels.h"

#define EACH_SET(kernels)                                                                          \
    for (const lp_kernels *kernels = lp_kernels_at(0); kernels; kernels = next_set(kernels))

static const lp_kernels *next_set(const lp_kernels *kernels) {
    size_t level = 0;
    while (lp_kernels_at(level) != kernels)
        level++;
    return lp_kernels_at(level + 1);
}

static float *noise(lp_arena *arena, size_t count) {
    float *values = zeros(arena, count, sizeof *values);
    lp_random random = lp_random_seeded((uint32_t)count);
    for (size_t i = 0; i < count; i++)
        values[i] = (float)(2 * lp_random_unit(&random) - 1);
    return values;
}

TEST(products) {
    EACH_SET(kernels) {
        for (size_t rows = 1; rows < 15; rows++) {
            LP_SCRATCH(arena);
            const size_t side = LP_PAD * (1 + rows % 3);
            const float *a = noise(&arena, rows * side), *b = noise(&arena, side * side + 1);
            float *twice = zeros(&arena, rows * side, sizeof *twice),
                  *dots = zeros(&arena, rows * side, sizeof *dots);
            lp_product product = {rows, side, side, a, b, dots, side, side, side};
            kernels->dots(&product);
            product.c = twice;
            kernels->multiply(&product);
            product.accumulate = true;
            kernels->multiply(&product);
            for (size_t at = 0; at < rows * side; at++) {
                double plain = 0, transposed = 0;
                for (size_t k = 0; k < side; k++) {
                    plain += (double)a[at / side * side + k] * b[k * side + at % side];
                    transposed += (double)a[at / side * side + k] * b[at % side * side + k];
                }
                assert_near(twice[at], 2 * plain, 1e-4);
                assert_near(dots[at], transposed, 1e-4);
            }
        }
    }
}

TEST(blend) {
    static const size_t starts[] = {0, 2, 2, 3};
    static const int32_t index[] = {2, 0, 1};
    static const float weights[] = {0.25F, 3, -1};
    EACH_SET(kernels) {
        for (size_t columns = LP_PAD; columns < 12 * LP_PAD; columns += LP_PAD) {
            LP_SCRATCH(arena);
            float *values = noise(&arena, 3 * columns), *out = noise(&arena, 3 * columns);
            kernels->blend(starts, 3, index, weights, values, columns, out);
            for (size_t j = 0; j < columns; j++) {
                assert_near(out[j], 0.25 * values[2 * columns + j] + 3.0 * values[j], 1e-6);
                assert_near(out[columns + j], 0, 0);
                assert_near(out[2 * columns + j], -values[columns + j], 0);
            }
        }
    }
}

TEST(distances_and_conversions) {
    EACH_SET(kernels) {
        for (size_t columns = 1; columns < 200; columns++) {
            LP_SCRATCH(arena);
            const lp_matrix bytes = random_blobs(&arena, LP_BYTE, 2, columns, 2, 100);
            const lp_matrix floats = random_blobs(&arena, LP_FLOAT, 2, columns, 2, 100);
            float squared, *gaps = zeros(&arena, 2 * columns, sizeof *gaps);
            double *sums = zeros(&arena, 2 * columns, sizeof *sums);
            kernels->byte_distances(bytes.values, bytes.values, columns, &(int32_t){1}, 1,
                                    &squared);
            assert_near(squared, (float)squared_distance(&bytes, 0, &bytes, 1), 0);
            kernels->distances(floats.values, floats.values, columns, &(int32_t){1}, 1, &squared);
            assert_near(squared, squared_distance(&floats, 0, &floats, 1), 1e-5 * squared);
            kernels->subtract_bytes(bytes.values, floats.values, columns, gaps);
            kernels->subtract(lp_row(&floats, 1), floats.values, columns, gaps + columns);
            kernels->add_powers(gaps, columns, sums, sums + columns);
            kernels->add_scaled(gaps, columns, 2, sums);
            for (size_t j = 0; j < columns; j++) {
                assert_near(gaps[j], lp_value(&bytes, 0, j) - lp_value(&floats, 0, j), 1e-4);
                assert_near(gaps[columns + j], lp_value(&floats, 1, j) - lp_value(&floats, 0, j),
                            1e-4);
                assert_near(sums[j], 3.0 * gaps[j], 1e-9);
                assert_near(sums[columns + j], pow(gaps[j], 2), 1e-9);
            }
        }
    }
}

TEST(the_widest_byte_distance_does_not_overflow) {
    enum { COLUMNS = 1 << 18 };
    LP_SCRATCH(arena);
    uint8_t *rows = zeros(&arena, 2 * COLUMNS, 1);
    for (size_t j = 0; j < COLUMNS; j++)
        rows[j] = UINT8_MAX;
    EACH_SET(kernels) {
        float squared;
        kernels->byte_distances(rows, rows, COLUMNS, &(int32_t){1}, 1, &squared);
        assert_near(squared, 255.0 * 255 * COLUMNS, 0);
    }
}

TEST(searches_and_exponentials) {
    enum { COUNT = 13 * LP_PAD };
    EACH_SET(kernels) {
        LP_SCRATCH(arena);
        float *values = noise(&arena, COUNT), powers[COUNT], least = 1;
        int32_t found[COUNT];
        const size_t count = kernels->at_most(values, COUNT, values[7], found);
        size_t expected = 0;
        for (size_t i = 0; i < COUNT; i++) {
            least = fminf(least, values[i]);
            powers[i] = 29 * (values[i] - 1);
            if (values[i] <= values[7])
                assert_int_equal(found[expected++], i);
        }
        assert_int_equal(count, expected);
        assert_near(kernels->least(values, COUNT), least, 0);
        kernels->exponentiate(powers, COUNT);
        for (size_t i = 0; i < COUNT; i++)
            assert_near(powers[i] / exp((double)(29 * (values[i] - 1))), 1, 1e-6);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(products),
        cmocka_unit_test(blend),
        cmocka_unit_test(distances_and_conversions),
        cmocka_unit_test(the_widest_byte_distance_does_not_overflow),
        cmocka_unit_test(searches_and_exponentials),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
