/* The answer log, while others change its file. */
#include "check.h"

#include "answers/log.h"

#include <string.h>
#include <unistd.h>

typedef struct desk {
    lp_context ctx;
    lp_data *data;
    char path[32];
    lp_answer_log log, other;
} desk;

static void desk_clear(desk *d) {
    lp_log_close(&d->log);
    lp_log_close(&d->other);
    lp_data_free(d->data);
    unlink(d->path);
}

static void save(const desk *d, const char *text) {
    FILE *file = fopen(d->path, "w");
    check(file, "cannot write %s\n", d->path);
    fputs(text, file);
    fclose(file);
}

/* Two logs on one file that starts as `text`. */
static void desk_open(desk *d, const char *text) {
    *d = (desk){.ctx = lp_context_default(), .path = "/tmp/answers-XXXXXX"};
    close(mkstemp(d->path));
    save(d, text);
    assert_ok(&d->ctx, lp_data_wrap(&d->ctx, "abcdef", LP_BYTE, 6, 1, (lp_shape){0}, &d->data));
    assert_ok(&d->ctx, lp_log_open(&d->ctx, d->path, d->data, &d->log));
    assert_ok(&d->ctx, lp_log_open(&d->ctx, d->path, d->data, &d->other));
}

static lp_change answering(size_t row, const char *label) {
    return (lp_change){.row = row, .after = {.asked = true, .label = label}};
}

static lp_status answer(desk *d, lp_answer_log *log, size_t row, const char *label) {
    const lp_change change = answering(row, label);
    return lp_log_change(&d->ctx, log, &change, 1, &(lp_step){0});
}

/* `expected` has each row's label of one letter, or a dot. */
static void expect_file(desk *d, const char *expected) {
    LP_AUTO(lp_answers_release) lp_answers *read = NULL;
    assert_ok(&d->ctx, lp_answers_read(&d->ctx, d->path, d->data, &read));
    char found[] = "......";
    for (size_t i = 0; i < read->count; i++)
        found[read->at[i].row] = *(read->at[i].label ? read->at[i].label : "?");
    assert_string_equal(found, expected);
}

TEST(two_writers_keep_each_others_answers_and_the_first_stands) {
    LP_AUTO(desk_clear) desk d;
    desk_open(&d, "");
    assert_ok(&d.ctx, answer(&d, &d.log, 0, "x"));
    assert_ok(&d.ctx, answer(&d, &d.other, 1, "y"));
    assert_ok(&d.ctx, answer(&d, &d.log, 2, "z"));
    assert_int_equal(answer(&d, &d.other, 2, "w"), LP_BAD_INPUT);
    expect_file(&d, "xyz...");
}

TEST(a_step_is_made_and_undone_whole) {
    LP_AUTO(desk_clear) desk d;
    desk_open(&d, "row,label\n1,\n1,\n4,k\n");
    lp_step step;
    const lp_change changes[] = {answering(0, "x"), answering(1, "y"), answering(4, "z")};
    assert_int_equal(lp_log_change(&d.ctx, &d.log, changes, 3, &step), LP_BAD_INPUT);
    assert_null(lp_standing_of(d.log.answers, 0).label);
    assert_ok(&d.ctx, lp_log_change(&d.ctx, &d.log, changes, 2, &step));
    expect_file(&d, "xy..k.");
    assert_ok(&d.ctx, lp_log_undo(&d.ctx, &d.log, step));
    expect_file(&d, ".?..k.");
}

TEST(a_file_that_is_deleted_or_emptied_comes_back_whole) {
    LP_AUTO(desk_clear) desk d;
    desk_open(&d, "row,label,fingerprint,note\n4,k,,mine\n5,l,fp-0123456789abcdef,lost\n");
    unlink(d.path);
    assert_ok(&d.ctx, answer(&d, &d.log, 0, "x"));
    expect_file(&d, "x...k.");
    save(&d, "row,label\n");
    assert_ok(&d.ctx, lp_log_refresh(&d.ctx, &d.log));
    expect_file(&d, "x...k.");
    assert_ok(&d.ctx, lp_log_refresh(&d.ctx, &d.other));
    assert_string_equal(d.other.answers->at[0].extras[0], "mine");
    assert_true(d.other.answers->lost.size);
    assert_int_equal(d.other.stamp.st_mode & 0777, 0600);
}

TEST(an_older_copy_gets_back_only_what_was_answered_here) {
    LP_AUTO(desk_clear) desk d;
    desk_open(&d, "row,label\n3,j\n4,k\n");
    assert_ok(&d.ctx, answer(&d, &d.log, 0, "x"));
    save(&d, "row,label\n3,\n4,m\n5,n\n");
    assert_ok(&d.ctx, lp_log_refresh(&d.ctx, &d.log));
    expect_file(&d, "x..?mn");
}

TEST(a_label_that_could_not_be_read_back_is_refused) {
    LP_AUTO(desk_clear) desk d;
    desk_open(&d, "row,label\n4,k\n");
    char longest[LP_LONGEST_LABEL + 2] = "";
    memset(longest, 'x', LP_LONGEST_LABEL + 1);
    const char *const bad[] = {longest, "caf\xe9"};
    for (size_t i = 0; i < LP_COUNT(bad); i++) {
        LP_AUTO(lp_answers_release) lp_answers *answers = NULL;
        assert_ok(&d.ctx, lp_answers_new(&d.ctx, &answers));
        assert_int_equal(answer(&d, &d.log, 0, bad[i]), LP_BAD_INPUT);
        assert_int_equal(lp_answers_set(&d.ctx, answers, 0, bad[i]), LP_BAD_INPUT);
        assert_ok(&d.ctx, lp_answers_add(&d.ctx, answers, (lp_question){.label = bad[i]}));
        assert_int_equal(lp_answers_write(&d.ctx, d.path, d.data, answers), LP_BAD_INPUT);
    }
    expect_file(&d, "....k.");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_writers_keep_each_others_answers_and_the_first_stands),
        cmocka_unit_test(a_step_is_made_and_undone_whole),
        cmocka_unit_test(a_file_that_is_deleted_or_emptied_comes_back_whole),
        cmocka_unit_test(an_older_copy_gets_back_only_what_was_answered_here),
        cmocka_unit_test(a_label_that_could_not_be_read_back_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
