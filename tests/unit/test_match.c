/* The matcher of names, and of rows. */
#include "check.h"

#include "base/lookup.h"
#include "dataset/identity/match.h"
#include "dataset/identity/match_names.h"

#define NAMES(...)                                                                                 \
    &(lp_texts) {                                                                                  \
        .at = (const char *[]){__VA_ARGS__}, .count = LP_COUNT(((const char *[]){__VA_ARGS__}))    \
    }

/* `expected` has a digit for each given name, or a dash for none. */
static void expect_places(const lp_texts *own, const lp_texts *given, const char *expected) {
    lp_context ctx = lp_context_default();
    LP_SCRATCH(scratch);
    int32_t *places;
    assert_ok(&ctx, lp_match_row_names(&ctx, &scratch, own, given, &places));
    for (size_t i = 0; i < given->count; i++)
        check(places[i] == (expected[i] == '-' ? LP_NO_ITEM : expected[i] - '0'), "%s is at %d\n",
              given->at[i], places[i]);
}

TEST(names_may_be_spelled_otherwise) {
    expect_places(NAMES("a/caf\xc3\xa9.png", "b/x y.png", "caf%E9s.png", "D.png"),
                  NAMES("./a\\cafe\xcc\x81.png", "b/x%20y.png", "caf\xc3\xa9s.png", "d.PNG"),
                  "0123");
    expect_places(NAMES("007", "1.50"), NAMES("1.5", "7", "8"), "10-");
}

TEST(paths_may_differ_in_folder_extension_and_prefix) {
    expect_places(NAMES("a/1.png", "b/1.png"), NAMES("/x/b/1.png", "/x/a/1.png"), "10");
    expect_places(NAMES("x/a/1.png", "x/b/1.png"), NAMES("b/1.png", "1.png"), "1-");
    expect_places(NAMES("1.png", "11.png"), NAMES("11", "1.jpg"), "10");
    expect_places(NAMES("1.png", "2-1.png"), NAMES("f0-2-1.png", "e9-1.png"), "10");
}

TEST(a_doubtful_name_fits_nothing) {
    expect_places(NAMES("007", "07"), NAMES("7"), "-");
    expect_places(NAMES("007", "8"), NAMES("007", "7"), "0-");
    expect_places(NAMES("1.png", "2.png"), NAMES("a/1.png", "b/1.png"), "--");
    expect_places(NAMES("1.png", "2.png", "3.png"), NAMES("1.png", "2.png", "old-3.png"), "01-");
    expect_places(NAMES("1234567890123456789"), NAMES("1234567890123456788"), "-");
    expect_places(NAMES("12", "13"), NAMES("x-12", "x/13"), "--");
}

static lp_data *wrap(lp_context *ctx, const void *bytes, size_t rows) {
    lp_data *data;
    assert_ok(ctx, lp_data_wrap(ctx, bytes, LP_BYTE, rows, 1, (lp_shape){0}, &data));
    return data;
}

static lp_claim claim_of(const lp_data *data, size_t row) {
    return (lp_claim){.number = row,
                      .has_fingerprint = true,
                      .has_identity = true,
                      .fingerprint = lp_row_fingerprint(data, row, false),
                      .identity = lp_row_identity(data, row, NULL)};
}

TEST(equal_rows_are_given_out_once_but_a_repeated_line_is_one) {
    lp_context ctx = lp_context_default();
    LP_AUTO(lp_data_release) lp_data *then = wrap(&ctx, "aaabc", 5);
    LP_AUTO(lp_data_release) lp_data *now = wrap(&ctx, "cbxaa", 5);
    lp_claim at[] = {claim_of(then, 0), claim_of(then, 0), claim_of(then, 1),
                     claim_of(then, 2), claim_of(then, 3), claim_of(then, 4)};
    lp_claims claims = {.source = "lines", .at = at, .count = LP_COUNT(at)};
    assert_ok(&ctx, lp_match_rows(&ctx, now, &claims));
    const size_t expected[] = {3, 3, 4, LP_UNMATCHED, 1, 0};
    for (size_t i = 0; i < claims.count; i++)
        assert_int_equal(at[i].row, expected[i]);
    assert_ok(&ctx, lp_match_report(&ctx, now, &claims, "kept"));

    LP_AUTO(lp_data_release) lp_data *other = wrap(&ctx, "cxyzw", 5);
    assert_ok(&ctx, lp_match_rows(&ctx, other, &claims));
    assert_int_equal(lp_match_report(&ctx, other, &claims, "kept"), LP_BAD_INPUT);
}

TEST(a_heap_of_equal_rows_is_matched_one_to_one) {
    enum { ROWS = 200000 };
    lp_context ctx = lp_context_default();
    LP_SCRATCH(scratch);
    LP_AUTO(lp_data_release) lp_data *data = wrap(&ctx, zeros(&scratch, ROWS, 1), ROWS);
    lp_claims claims = {.at = zeros(&scratch, ROWS, sizeof(lp_claim)), .count = ROWS};
    for (size_t i = 0; i < ROWS; i++) {
        claims.at[i] = claim_of(data, i);
        claims.at[i].number += ROWS;
    }
    assert_ok(&ctx, lp_match_rows(&ctx, data, &claims));
    for (size_t i = 0; i < ROWS; i++)
        assert_int_equal(claims.at[i].row, i);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_may_be_spelled_otherwise),
        cmocka_unit_test(paths_may_differ_in_folder_extension_and_prefix),
        cmocka_unit_test(a_doubtful_name_fits_nothing),
        cmocka_unit_test(equal_rows_are_given_out_once_but_a_repeated_line_is_one),
        cmocka_unit_test(a_heap_of_equal_rows_is_matched_one_to_one)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
