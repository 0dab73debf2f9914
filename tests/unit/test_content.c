/* A row's content hash follows its cells, and nothing else. */
#include "check.h"

#include "dataset/identity/content.h"
#include "io/formats.h"

/* Of the last row. */
static uint64_t content_of(const char *text, lp_read_options options) {
    lp_context ctx = lp_context_default();
    LP_AUTO(lp_data_release) lp_data *data = NULL;
    LP_AUTO(lp_input_close) lp_input input = lp_input_memory("table", text, strlen(text));
    assert_ok(&ctx, lp_data_new(&ctx, "table", &data));
    assert_ok(&ctx, lp_read_any(&ctx, &input, &(lp_request){.options = &options}, data));
    return lp_data_content(data, data->values.rows - 1);
}

static const lp_read_options usual = {0};
static const char clean[] = "a,b,kind,label\n1,2,x,p\n3,1.5,x,q\n";

TEST(how_a_table_is_saved_or_read_does_not_count) {
    static const char *const same[] = {
        "a;b;kind;label\n1;2;x;p\n3,0;1,50;x;q\n",
        "kind,label,b,a\nx,other,15e-1,3\n",
        ",a,b,kind\n7,1,2,x\n9,3,1.5,x\n",
        "index,a,b,kind,later\n0,more,NA,y,4\n1,3,1.5,x,?\n",
    };
    static const lp_read_options options[] = {
        {.ignore = "a,kind"}, {.categories = "b"}, {.text = "kind"}, {.verbatim = true}};
    for (size_t i = 0; i < LP_COUNT(same); i++)
        check(content_of(same[i], usual) == content_of(clean, usual), "%s\n", same[i]);
    for (size_t i = 0; i < LP_COUNT(options); i++)
        check(content_of(clean, options[i]) == content_of(clean, usual), "option %zu\n", i);
}

TEST(each_cell_counts_at_full_precision) {
    static const char *const others[] = {
        "a,b,kind\n1.5,3,x\n", "a,b,kind\n3,1.5000000000000002,x\n", "a,b,kind\n3,1.5,y\n"};
    for (size_t i = 0; i < LP_COUNT(others); i++)
        check(content_of(others[i], usual) != content_of(clean, usual), "%s\n", others[i]);
    assert_true(content_of("a,b\n1,1\n1,0\n", usual) != content_of("a,b\n1,1\n1,\n", usual));
}

TEST(a_table_without_names_is_its_array) {
    lp_context ctx = lp_context_default();
    LP_AUTO(lp_data_release) lp_data *doubles = NULL;
    LP_AUTO(lp_data_release) lp_data *bytes = NULL;
    assert_ok(&ctx,
              lp_data_wrap(&ctx, (double[]){0.1, 7}, LP_DOUBLE, 1, 2, (lp_shape){0}, &doubles));
    assert_ok(&ctx, lp_data_wrap(&ctx, "\3\7", LP_BYTE, 1, 2, (lp_shape){0}, &bytes));
    assert_true(lp_data_content(doubles, 0) == content_of("0.1,7\n", usual));
    assert_true(lp_data_content(bytes, 0) == content_of("label,x0,x1\nq,3,7\n", usual));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(how_a_table_is_saved_or_read_does_not_count),
        cmocka_unit_test(each_cell_counts_at_full_precision),
        cmocka_unit_test(a_table_without_names_is_its_array),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
