#include "job.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define SESSION(name, j, path)                                                                     \
    LP_AUTO(lp_session_release) lp_session *name = NULL;                                           \
    assert_ok(&(j).ctx, lp_session_open(&(j).ctx, (j).data, &(j).options, path, &name))

static lp_status answer_step(lp_context *ctx, lp_session *session, lp_step step) {
    for (size_t i = 0; i < step.count; i++) {
        const size_t row = lp_session_row(session, step, i);
        LP_TRY(lp_session_answer(ctx, session, row, truth(row), NULL));
    }
    return LP_OK;
}

static lp_status ask_and_answer(lp_context *ctx, lp_session *session, size_t count) {
    lp_step step;
    LP_TRY(lp_session_ask(ctx, session, count, &step));
    return answer_step(ctx, session, step);
}

static lp_question_tally tally(job *j, lp_session *session, lp_purpose purpose) {
    LP_AUTO(lp_answers_release) lp_answers *answers = NULL;
    assert_ok(&j->ctx, lp_session_answers(&j->ctx, session, &answers));
    return lp_answers_tally(answers, purpose);
}

TEST(a_session_gives_what_the_stages_give) {
    JOB(j);
    SESSION(session, j, NULL);
    LP_AUTO(lp_prepared_release) lp_prepared *prepared = NULL;
    LP_AUTO(lp_answers_release) lp_answers *answers = NULL;
    j.options.budget = 12;
    assert_ok(&j.ctx, lp_prepare(&j.ctx, j.data, &j.options, &prepared));
    assert_ok(&j.ctx, lp_answers_new(&j.ctx, &answers));
    for (int round = 0; round < 2; round++) {
        assert_ok(&j.ctx, ask_and_answer(&j.ctx, session, 12));
        assert_ok(&j.ctx, lp_select(&j.ctx, prepared, &j.options, answers));
        for (size_t i = 0; i < answers->count; i++)
            assert_ok(&j.ctx, lp_answers_fill(&j.ctx, answers, i, truth(answers->at[i].row)));
    }
    LP_AUTO(lp_fit_release) lp_fit *own = NULL;
    LP_AUTO(lp_fit_release) lp_fit *staged = NULL;
    assert_ok(&j.ctx, lp_session_result(&j.ctx, session, &own));
    assert_ok(&j.ctx, lp_fit_answers(&j.ctx, prepared, &j.options, answers, &staged));
    for (size_t row = 0; row < ROWS; row++) {
        assert_string_equal(lp_fit_label(own, row), truth(row));
        assert_near(lp_fit_confidence(own, row), lp_fit_confidence(staged, row), 0);
    }
}

TEST(a_result_is_made_anew_only_after_a_change_and_outlives_the_session) {
    JOB(j);
    SESSION(session, j, NULL);
    LP_AUTO(lp_fit_release) lp_fit *first = NULL;
    LP_AUTO(lp_fit_release) lp_fit *again = NULL;
    LP_AUTO(lp_fit_release) lp_fit *changed = NULL;
    assert_int_equal(lp_session_result(&j.ctx, session, &first), LP_BAD_INPUT);
    assert_ok(&j.ctx, ask_and_answer(&j.ctx, session, 12));
    assert_ok(&j.ctx, lp_session_result(&j.ctx, session, &first));
    assert_ok(&j.ctx, lp_session_result(&j.ctx, session, &again));
    assert_ptr_equal(first, again);
    assert_ok(&j.ctx, lp_session_answer(&j.ctx, session, 0, "eel", NULL));
    assert_ok(&j.ctx, lp_session_result(&j.ctx, session, &changed));
    lp_session_free(LP_TAKE(session));
    assert_string_equal(lp_fit_label(first, 0), "ant");
    assert_string_equal(lp_fit_label(changed, 0), "eel");
}

TEST(steps_are_undone_once_and_the_last_first) {
    JOB(j);
    SESSION(session, j, NULL);
    lp_step asked, split;
    assert_ok(&j.ctx, lp_session_ask(&j.ctx, session, 2, &asked));
    assert_ok(&j.ctx, lp_session_split(&j.ctx, session, lp_session_row(session, asked, 0), &split));
    assert_int_equal(split.count, 4);
    assert_ok(&j.ctx,
              lp_session_answer(&j.ctx, session, lp_session_row(session, split, 1), "ant", NULL));
    assert_int_equal(tally(&j, session, LP_MIXED).asked, 1);
    const lp_question_tally expected[] = {{4, 1}, {4, 0}, {2, 0}};
    for (size_t i = 0; i < LP_COUNT(expected); i++) {
        const lp_question_tally now = tally(&j, session, LP_TRAIN);
        assert_memory_equal(&now, &expected[i], sizeof now);
        assert_ok(&j.ctx, lp_session_undo(&j.ctx, session, lp_session_last_step(session)));
    }
    assert_int_equal(tally(&j, session, LP_TRAIN).asked, 0);
    assert_int_equal(lp_session_last_step(session).count, 0);
    assert_int_equal(lp_session_undo(&j.ctx, session, split), LP_BAD_INPUT);
}

TEST(bad_replies_change_nothing) {
    JOB(j);
    SESSION(session, j, NULL);
    char long_label[400] = "";
    memset(long_label, 'x', sizeof long_label - 1);
    assert_ok(&j.ctx, lp_session_answer(&j.ctx, session, 1, "bee", NULL));
    const lp_reply bad[] = {{ROWS, "ant"}, {2, long_label}, {2, "\xff"}, {1, "ant", "cat"}};
    for (size_t i = 0; i < LP_COUNT(bad); i++)
        assert_int_equal(
            lp_session_answer_all(&j.ctx, session, (lp_reply[]){{0, "ant"}, bad[i]}, 2, NULL),
            LP_BAD_INPUT);
    assert_int_equal(tally(&j, session, LP_TRAIN).asked, 1);
}

TEST(members_and_doubts_follow_the_answers) {
    JOB(j);
    SESSION(session, j, NULL);
    lp_step asked;
    assert_ok(&j.ctx, lp_session_ask(&j.ctx, session, 40, &asked));
    size_t all = 0;
    for (size_t i = 0; i < asked.count; i++) {
        const size_t row = lp_session_row(session, asked, i);
        int32_t members[3];
        size_t count = LP_COUNT(members), total;
        assert_ok(&j.ctx, lp_session_members(&j.ctx, session, row, members, &count, &total));
        assert_int_equal(count, lp_min(LP_COUNT(members), total - 1));
        for (size_t k = 0; k < count; k++)
            assert_string_equal(truth((size_t)members[k]), truth(row));
        all += total;
    }
    assert_int_equal(all, ROWS);

    const size_t slip = lp_session_row(session, asked, 7);
    LP_AUTO(lp_doubts_release) lp_doubts *doubts = NULL;
    assert_ok(&j.ctx, answer_step(&j.ctx, session, asked));
    assert_ok(&j.ctx, lp_session_answer(&j.ctx, session, slip, truth(slip + 1), NULL));
    assert_ok(&j.ctx, lp_session_doubts(&j.ctx, session, &doubts));
    assert_int_equal(lp_doubts_count(doubts), 40);
    assert_int_equal(lp_doubts_at(doubts, 0).row, slip);
    assert_string_equal(lp_doubts_at(doubts, 0).suggested, truth(slip));
    assert_true(lp_doubts_at(doubts, 0).strong && !lp_doubts_at(doubts, 1).strong);
}

TEST(an_audit_is_delivered_and_scores_the_label_from_before) {
    JOB(j);
    SESSION(session, j, NULL);
    lp_step drawn;
    assert_ok(&j.ctx, ask_and_answer(&j.ctx, session, 12));
    assert_ok(&j.ctx, lp_session_audit(&j.ctx, session, 10, &drawn));
    assert_ok(&j.ctx, answer_step(&j.ctx, session, drawn));
    const size_t odd = lp_session_row(session, drawn, 0);
    assert_ok(&j.ctx, lp_session_answer(&j.ctx, session, odd, "a fly", NULL));
    assert_ok(&j.ctx,
              lp_session_answer(&j.ctx, session, lp_session_row(session, drawn, 1), NULL, NULL));
    LP_AUTO(lp_fit_release) lp_fit *fit = NULL;
    assert_ok(&j.ctx, lp_session_result(&j.ctx, session, &fit));
    const lp_audit audit = lp_fit_audit(fit);
    assert_true(audit.answered == 9 && audit.right == 8 && audit.open == 1);
    assert_int_equal(lp_fit_source(fit, odd), LP_ANSWER);
    assert_string_equal(
        lp_model_class(lp_fit_model(fit), (size_t)lp_fit_prediction(fit).classes[odd]), "a fly");
}

TEST(two_sessions_share_a_file_and_a_saved_one_opens) {
    JOB(j);
    char path[] = "/tmp/labelprop-XXXXXX";
    close(mkstemp(path));
    SESSION(memory, j, NULL);
    assert_ok(&j.ctx, ask_and_answer(&j.ctx, memory, 5));
    assert_ok(&j.ctx, lp_session_save(&j.ctx, memory, path));
    SESSION(one, j, path);
    SESSION(other, j, path);
    assert_ok(&j.ctx, ask_and_answer(&j.ctx, one, 3));
    assert_ok(&j.ctx, ask_and_answer(&j.ctx, other, 2));
    assert_int_equal(tally(&j, one, LP_TRAIN).answered, 10);
    remove(path);
}

typedef struct worker {
    lp_context ctx;
    const lp_prepared *prepared;
    lp_options options;
    lp_session *shared;
    lp_status status;
    lp_fit *fit;
} worker;

static lp_status label_alone_and_together(worker *w) {
    LP_AUTO(lp_session_release) lp_session *own = NULL;
    LP_TRY(lp_session_open_prepared(&w->ctx, w->prepared, &w->options, NULL, &own));
    for (int round = 0; round < 3; round++) {
        LP_TRY(ask_and_answer(&w->ctx, own, 8));
        LP_TRY(ask_and_answer(&w->ctx, w->shared, 8));
    }
    return lp_session_result(&w->ctx, own, &w->fit);
}

static void *work(void *user) {
    worker *w = user;
    w->status = label_alone_and_together(w);
    return NULL;
}

TEST(threads_share_a_preparation_and_a_session) {
    JOB(j);
    LP_AUTO(lp_prepared_release) lp_prepared *prepared = NULL;
    assert_ok(&j.ctx, lp_prepare(&j.ctx, j.data, &j.options, &prepared));
    SESSION(shared, j, NULL);
    worker workers[3];
    pthread_t threads[LP_COUNT(workers)];
    for (size_t i = 0; i < LP_COUNT(workers); i++) {
        workers[i] = (worker){j.ctx, prepared, j.options, shared};
        assert_int_equal(pthread_create(&threads[i], NULL, work, &workers[i]), 0);
    }
    for (size_t i = 0; i < LP_COUNT(workers); i++) {
        pthread_join(threads[i], NULL);
        assert_ok(&workers[i].ctx, workers[i].status);
        assert_memory_equal(workers[i].fit->result.confidence, workers->fit->result.confidence,
                            ROWS * sizeof(float));
    }
    assert_int_equal(tally(&j, shared, LP_TRAIN).answered, 72);
    for (size_t i = 0; i < LP_COUNT(workers); i++)
        lp_fit_free(workers[i].fit);
}

TEST(options_for_other_features_are_refused) {
    JOB(j);
    LP_AUTO(lp_prepared_release) lp_prepared *prepared = NULL;
    LP_AUTO(lp_answers_release) lp_answers *answers = NULL;
    assert_ok(&j.ctx, lp_prepare(&j.ctx, j.data, &j.options, &prepared));
    assert_ok(&j.ctx, lp_answers_new(&j.ctx, &answers));
    j.options.features = "pca";
    assert_int_equal(lp_select(&j.ctx, prepared, &j.options, answers), LP_BAD_OPTION);
    assert_int_equal(
        lp_session_open_prepared(&j.ctx, prepared, &j.options, NULL, &(lp_session *){0}),
        LP_BAD_OPTION);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_session_gives_what_the_stages_give),
        cmocka_unit_test(a_result_is_made_anew_only_after_a_change_and_outlives_the_session),
        cmocka_unit_test(steps_are_undone_once_and_the_last_first),
        cmocka_unit_test(bad_replies_change_nothing),
        cmocka_unit_test(members_and_doubts_follow_the_answers),
        cmocka_unit_test(an_audit_is_delivered_and_scores_the_label_from_before),
        cmocka_unit_test(two_sessions_share_a_file_and_a_saved_one_opens),
        cmocka_unit_test(threads_share_a_preparation_and_a_session),
        cmocka_unit_test(options_for_other_features_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
