#include "check.h"

#include "kernels/algebra.h"

#include <string.h>

static lp_matrix noise(lp_arena *arena, size_t rows, size_t columns) {
    const lp_matrix x = {LP_FLOAT, rows, columns, zeros(arena, rows * columns, sizeof(float))};
    lp_random random = lp_random_seeded((uint32_t)(rows * columns));
    for (size_t at = 0; at < rows * columns; at++)
        ((float *)x.values)[at] = (float)lp_random_unit(&random) - 0.5F;
    return x;
}

static double dot(const lp_matrix *a, size_t i, const lp_matrix *b, size_t j) {
    double sum = 0;
    for (size_t k = 0; k < a->columns; k++)
        sum += (double)lp_value(a, i, k) * lp_value(b, j, k);
    return sum;
}

static lp_matrix transposed(lp_arena *arena, const lp_matrix *x) {
    const lp_matrix out = noise(arena, x->columns, x->rows);
    for (size_t i = 0; i < x->rows; i++)
        for (size_t j = 0; j < x->columns; j++)
            lp_float_row(&out, j)[i] = lp_value(x, i, j);
    return out;
}

TEST(products_of_any_size_are_right_and_the_same_on_any_threads) {
    const size_t sizes[][3] = {{1, 1, 1}, {7, 16, 3}, {5, 15, 129}, {401, 83, 300}};
    for (size_t s = 0; s < LP_COUNT(sizes); s++) {
        LP_SCRATCH(arena);
        const size_t rows = sizes[s][0], columns = sizes[s][1], depth = sizes[s][2];
        const lp_matrix a = noise(&arena, rows, depth), bt = noise(&arena, columns, depth);
        const lp_matrix at = transposed(&arena, &a), b = transposed(&arena, &bt);
        lp_matrix c = noise(&arena, rows, columns), other = noise(&arena, rows, columns);
        lp_multiply(&(lp_context){.threads = 1}, LP_A_B, &a, &b, &c);
        for (size_t i = 0; i < rows; i++)
            for (size_t j = 0; j < columns; j++)
                assert_near(lp_value(&c, i, j), dot(&a, i, &bt, j), 1e-5);
        lp_multiply(&(lp_context){.threads = 3}, LP_A_BT, &a, &bt, &other);
        assert_memory_equal(c.values, other.values, rows * lp_row_size(&c));
        lp_multiply(&(lp_context){.threads = 7}, LP_AT_B, &at, &b, &other);
        assert_memory_equal(c.values, other.values, rows * lp_row_size(&c));
    }
}

TEST(even_dependent_rows_become_orthonormal) {
    lp_context ctx = lp_context_default();
    LP_SCRATCH(arena);
    const lp_matrix before = noise(&arena, 6, 40);
    lp_matrix x = noise(&arena, 6, 40);
    memcpy(lp_row(&x, 2), lp_row(&x, 0), lp_row_size(&x));
    memset(lp_row(&x, 4), 0, lp_row_size(&x));
    assert_ok(&ctx, lp_orthonormalise(&ctx, &x));
    for (size_t i = 0; i < x.rows; i++)
        for (size_t j = 0; j < x.rows; j++)
            assert_near(dot(&x, i, &x, j), i == j, 1e-6);
    assert_near(dot(&x, 0, &before, 0), sqrt(dot(&before, 0, &before, 0)), 1e-6);
}

TEST(eigenvectors_descend_and_are_only_stretched) {
    lp_context ctx = lp_context_default();
    LP_SCRATCH(arena);
    const lp_matrix x = noise(&arena, 50, 30);
    lp_matrix gram = noise(&arena, 50, 50), vectors;
    float *values;
    lp_multiply(&ctx, LP_A_BT, &x, &x, &gram);
    assert_ok(&ctx, lp_eigenvectors(&ctx, &arena, &gram, &values, &vectors));
    for (size_t i = 0; i < gram.rows; i++) {
        assert_true(i == 0 || values[i] <= values[i - 1]);
        assert_near(dot(&vectors, i, &vectors, i), 1, 1e-6);
        for (size_t j = 0; j < gram.rows; j++)
            assert_near(dot(&gram, j, &vectors, i), values[i] * lp_value(&vectors, i, j), 1e-5);
    }
}

TEST(cholesky_solves_inverts_and_refuses) {
    double matrix[] = {4, NAN, 2, 10}, sides[] = {6, 12, 2, -8};
    assert_true(lp_cholesky(matrix, 2));
    lp_cholesky_solve(matrix, 2, sides, 2);
    lp_cholesky_invert(matrix, 2);
    const double solutions[] = {1, 1, 1, -1}, adjugate[] = {10, -2, -2, 4};
    for (size_t at = 0; at < 4; at++) {
        assert_near(sides[at], solutions[at], 1e-14);
        assert_near(matrix[at], adjugate[at] / 36, 1e-14);
    }
    assert_false(lp_cholesky((double[]){1, 0, 2, 1}, 2));
    assert_false(lp_cholesky((double[]){1, 0, NAN, 1}, 2));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(products_of_any_size_are_right_and_the_same_on_any_threads),
        cmocka_unit_test(even_dependent_rows_become_orthonormal),
        cmocka_unit_test(eigenvectors_descend_and_are_only_stretched),
        cmocka_unit_test(cholesky_solves_inverts_and_refuses)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
