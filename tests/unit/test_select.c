/* What every row of the selectors' table must do. */
#include "job.h"

#include "select/select.h"

enum { GIVEN = 8, WANTED = 3 };

static void choose(job *j, const lp_selector *method, size_t wanted, lp_answers **questions) {
    lp_context *ctx = &j->ctx;
    LP_AUTO(lp_prepared_release) lp_prepared *prepared = NULL;
    LP_AUTO(lp_answers_release) lp_answers *answers = NULL;
    LP_AUTO(lp_fit_release) lp_fit *fit = NULL;
    assert_ok(ctx, lp_prepare(ctx, j->data, &j->options, &prepared));
    assert_ok(ctx, lp_answers_new(ctx, &answers));
    for (size_t row = 0; row < GIVEN; row++)
        assert_ok(ctx, lp_answers_set(ctx, answers, row, truth(row)));
    assert_ok(ctx, lp_fit_answers(ctx, prepared, &j->options, answers, &fit));
    LP_WORKSPACE(work, method->blind ? NULL : prepared);
    const lp_query query = {.data = j->data,
                            .work = &work,
                            .options = &j->options,
                            .answers = answers,
                            .fit = method->needs_fit ? fit : NULL,
                            .wanted = wanted,
                            .label = "cat",
                            .row = 2};
    assert_ok(ctx, lp_answers_new(ctx, questions));
    assert_ok(ctx, lp_select_rows(ctx, method, query, *questions));
}

static void check_new_and_distinct(const lp_selector *method, const lp_answers *questions) {
    bool seen[ROWS] = {false};
    for (size_t i = 0; i < questions->count; i++) {
        const lp_question *question = &questions->at[i];
        check(question->row >= GIVEN && question->row < ROWS && !seen[question->row],
              "%s repeats row %zu\n", method->choice.name, question->row);
        assert_true(!question->label && question->purpose == method->purpose);
        seen[question->row] = true;
    }
}

TEST(each_asks_about_new_rows_whatever_the_threads) {
    JOB(j);
    for (size_t m = 0; m < lp_selectors.count; m++) {
        const lp_selector *method = (const lp_selector *)lp_choice_at(&lp_selectors, m);
        LP_AUTO(lp_answers_release) lp_answers *one = NULL;
        LP_AUTO(lp_answers_release) lp_answers *many = NULL;
        j.ctx.threads = 1;
        choose(&j, method, WANTED, &one);
        j.ctx.threads = 3;
        choose(&j, method, WANTED, &many);
        check_new_and_distinct(method, one);
        assert_true(one->count == WANTED && many->count == WANTED);
        for (size_t i = 0; i < WANTED; i++)
            assert_int_equal(one->at[i].row, many->at[i].row);
    }
}

TEST(each_stops_at_the_end_of_the_pool) {
    JOB(j);
    for (size_t m = 0; m < lp_selectors.count; m++) {
        const lp_selector *method = (const lp_selector *)lp_choice_at(&lp_selectors, m);
        LP_AUTO(lp_answers_release) lp_answers *questions = NULL;
        choose(&j, method, 2 * ROWS, &questions);
        check_new_and_distinct(method, questions);
        check(method == &lp_selector_parts || questions->count == ROWS - GIVEN, "%s asks %zu\n",
              method->choice.name, questions->count);
    }
}

TEST(a_search_and_a_split_stay_in_their_class) {
    JOB(j);
    const lp_selector *const methods[] = {&lp_selector_find, &lp_selector_parts};
    for (size_t m = 0; m < LP_COUNT(methods); m++) {
        LP_AUTO(lp_answers_release) lp_answers *questions = NULL;
        choose(&j, methods[m], 5, &questions);
        assert_int_equal(questions->count, 5);
        for (size_t i = 0; i < questions->count; i++)
            assert_string_equal(truth(questions->at[i].row), "cat");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_asks_about_new_rows_whatever_the_threads),
        cmocka_unit_test(each_stops_at_the_end_of_the_pool),
        cmocka_unit_test(a_search_and_a_split_stay_in_their_class),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
