#include "check.h"

#include "classify/classify.h"

enum { ROWS = 700, COLUMNS = 9, CLASSES = 3 };

static const float scale = 0.02F;

/* The largest entry of the gradient of scikit-learn's objective, from the model's own weights. */
static double steepest(const lp_store *store, const lp_matrix *x, const int32_t *classes,
                       bool softmax) {
    const lp_matrix *weights = lp_store_find(store, "linear.weights");
    const lp_matrix *centre = lp_store_find(store, "linear.centre");
    double gradient[CLASSES][COLUMNS + 1] = {0}, largest = 0;
    for (size_t row = 0; row < ROWS; row++) {
        double odds[CLASSES], total = 0;
        for (size_t c = 0; c < CLASSES; c++) {
            double score = lp_value(weights, c, COLUMNS);
            for (size_t j = 0; j < COLUMNS; j++)
                score += lp_value(weights, c, j) *
                         ((double)lp_value(x, row, j) - lp_value(centre, 0, j));
            total += odds[c] = exp(score);
        }
        for (size_t c = 0; c < CLASSES; c++) {
            const double residual =
                odds[c] / (softmax ? total : 1 + odds[c]) - ((size_t)classes[row] == c);
            for (size_t j = 0; j <= COLUMNS; j++)
                gradient[c][j] += residual * (j < COLUMNS ? scale * lp_value(x, row, j) : 1);
        }
    }
    for (size_t c = 0; c < CLASSES; c++)
        for (size_t j = 0; j <= COLUMNS; j++)
            largest = fmax(
                largest,
                fabs(gradient[c][j] + (j < COLUMNS ? lp_value(weights, c, j) / scale : 0)) / ROWS);
    return largest;
}

TEST(each_solver_reaches_the_tolerance) {
    static const char *const names[] = {"logistic", "ovr", "newton"};
    lp_context ctx = lp_context_default();
    for (size_t trial = 0; trial < 2 * LP_COUNT(names); trial++) {
        LP_SCRATCH(arena);
        const lp_matrix x =
            random_blobs(&arena, trial % 2 ? LP_BYTE : LP_FLOAT, ROWS, COLUMNS, CLASSES, 250);
        int32_t classes[ROWS];
        for (int32_t row = 0; row < ROWS; row++)
            classes[row] = row % CLASSES;
        LP_AUTO(lp_store_clear) lp_store store = {0};
        const lp_training training = {lp_all_rows(&x), classes, CLASSES, scale};
        assert_ok(&ctx, lp_classifier_train(&ctx, names[trial / 2], &training, &store));
        assert_near(steepest(&store, &x, classes, trial / 2 == 0), 0, 1.05e-4);
    }
}

TEST(a_far_point_has_a_finite_confidence) {
    lp_context ctx = lp_context_default();
    for (size_t i = 0; i < lp_classifiers.count; i++) {
        if (lp_choice_at(&lp_classifiers, i)->hidden)
            continue;
        LP_SCRATCH(arena);
        const lp_matrix x = random_blobs(&arena, LP_FLOAT, 4, 2, 2, 1);
        LP_AUTO(lp_store_clear) lp_store store = {0};
        const lp_training training = {lp_all_rows(&x), (int32_t[]){0, 1, 0, 1}, 2, 1};
        assert_ok(&ctx, lp_classifier_train(&ctx, lp_choice_at(&lp_classifiers, i)->name, &training,
                                            &store));
        int32_t class;
        float confidence;
        assert_ok(&ctx, lp_classifier_predict(&ctx, &store,
                                              &(lp_matrix){LP_FLOAT, 1, 2, (float[]){1e6F, -1e12F}},
                                              2, (lp_prediction){&class, &confidence}));
        assert_near(confidence, 0.75, 0.25);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_solver_reaches_the_tolerance),
        cmocka_unit_test(a_far_point_has_a_finite_confidence),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
