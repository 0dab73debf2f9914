/* The baselines against their peers, on the problem of fixtures/make_baselines.py. */
#include "check.h"

#include "select/select.h"

#include <jansson.h>

enum { ROWS = 150, COLUMNS = 3, CLASSES = 3, ANSWERS = 7 };

static size_t count_of(const json_t *fixture, const char *name) {
    return json_array_size(json_object_get(fixture, name));
}

static double number_at(const json_t *fixture, const char *name, size_t index) {
    return json_number_value(json_array_get(json_object_get(fixture, name), index));
}

static float *floats(lp_arena *arena, const json_t *fixture, const char *name) {
    float *values = zeros(arena, count_of(fixture, name), sizeof *values);
    for (size_t i = 0; i < count_of(fixture, name); i++)
        values[i] = (float)number_at(fixture, name, i);
    return values;
}

static int32_t *integers(lp_arena *arena, const json_t *fixture, const char *name) {
    int32_t *values = zeros(arena, count_of(fixture, name), sizeof *values);
    for (size_t i = 0; i < count_of(fixture, name); i++)
        values[i] = (int32_t)number_at(fixture, name, i);
    return values;
}

static lp_matrix features(lp_arena *arena, const json_t *fixture) {
    return (lp_matrix){
        .type = LP_FLOAT, .rows = ROWS, .columns = COLUMNS, .values = floats(arena, fixture, "x")};
}

static lp_graph graph_of(lp_arena *arena, const json_t *fixture) {
    lp_graph graph = {.rows = ROWS,
                      .nodes = ROWS,
                      .node_of = zeros(arena, ROWS, sizeof(int32_t)),
                      .starts = zeros(arena, ROWS + 1, sizeof(size_t)),
                      .ends = integers(arena, fixture, "ends"),
                      .transitions = floats(arena, fixture, "weights"),
                      .degrees = zeros(arena, ROWS, sizeof(float)),
                      .part_of = zeros(arena, ROWS, sizeof(int32_t)),
                      .parts = 1};
    graph.row_of = graph.node_of;
    for (size_t node = 0; node < ROWS; node++) {
        graph.node_of[node] = (int32_t)node;
        graph.starts[node + 1] = (size_t)number_at(fixture, "starts", node + 1);
        for (size_t e = graph.starts[node]; e < graph.starts[node + 1]; e++)
            graph.degrees[node] += graph.transitions[e];
        for (size_t e = graph.starts[node]; e < graph.starts[node + 1]; e++)
            graph.transitions[e] /= graph.degrees[node];
    }
    return graph;
}

/* After each of the peer's picks in turn, ours must gain as much as its next one. */
static void check_probcover(lp_context *ctx, const json_t *fixture, lp_query query,
                            lp_answers *answers) {
    query.wanted = 1;
    assert_true(count_of(fixture, "probcover") > 0);
    for (size_t i = 0; i < count_of(fixture, "probcover"); i++) {
        const size_t theirs = (size_t)number_at(fixture, "probcover", i);
        assert_ok(ctx, lp_select_rows(ctx, &lp_selector_probcover, query, answers));
        lp_question *ours = &answers->at[answers->count - 1];
        assert_near(number_at(fixture, "probcover gains", i * ROWS + ours->row),
                    number_at(fixture, "probcover gains", i * ROWS + theirs), 0);
        ours->row = theirs;
    }
}

TEST(selectors_pick_the_peers_rows) {
    const lp_selector *const methods[] = {&lp_selector_margin, &lp_selector_entropy,
                                          &lp_selector_badge, &lp_selector_maxherding};
    lp_context ctx = lp_context_default();
    LP_SCRATCH(arena);
    json_auto_t *fixture = json_load_file("fixtures/baselines.json", 0, NULL);
    LP_AUTO(lp_answers_release) lp_answers *answers = NULL;
    assert_ok(&ctx,
              lp_answers_from_numbers(&ctx, integers(&arena, fixture, "answers"), ROWS, &answers));
    const lp_data data = {.values = features(&arena, fixture)};
    lp_prepared prepared = {.data = &data, .features = data.values};
    const lp_fit fit = {.classes.names.count = CLASSES,
                        .result.probabilities = floats(&arena, fixture, "probabilities")};
    LP_WORKSPACE(work, &prepared);
    for (size_t m = 0; m < LP_COUNT(methods); m++) {
        const char *name = methods[m]->choice.name;
        const lp_query query = {.data = &data,
                                .work = &work,
                                .answers = answers,
                                .fit = &fit,
                                .wanted = count_of(fixture, name)};
        LP_AUTO(lp_answers_release) lp_answers *questions = NULL;
        assert_ok(&ctx, lp_answers_new(&ctx, &questions));
        assert_ok(&ctx, lp_select_rows(&ctx, methods[m], query, questions));
        check(query.wanted >= 2 && questions->count == query.wanted, "%s has too few picks\n",
              name);
        for (size_t i = 0; i < query.wanted; i++)
            check(questions->at[i].row == (size_t)number_at(fixture, name, i),
                  "%s differs at pick %zu\n", name, i);
    }
    prepared.features.values = floats(&arena, fixture, "boxes");
    check_probcover(&ctx, fixture, (lp_query){.data = &data, .work = &work, .answers = answers},
                    answers);
}

/* PoissonMBO's search for the classes' shares may end a row or two apart. */
TEST(propagators_give_the_peers_labels) {
    const lp_propagator *const methods[] = {&lp_propagator_laplace, &lp_propagator_poisson,
                                            &lp_propagator_poisson_mbo,
                                            &lp_propagator_self_training};
    lp_context ctx = lp_context_default();
    LP_SCRATCH(arena);
    json_auto_t *fixture = json_load_file("fixtures/baselines.json", 0, NULL);
    const lp_graph graph = graph_of(&arena, fixture);
    const lp_views views = {.at = {{.x = features(&arena, fixture)}}, .count = 1};
    const lp_seeds seeds = {.rows = ROWS,
                            .classes = CLASSES,
                            .answer_of = integers(&arena, fixture, "answers"),
                            .graph = &graph,
                            .views = &views};
    for (size_t m = 0; m < LP_COUNT(methods); m++) {
        const char *name = methods[m]->choice.name;
        lp_spread spread = {0};
        size_t differing = 0;
        assert_ok(&ctx, lp_propagate(&ctx, &arena, methods[m], &seeds, &spread));
        for (size_t row = ANSWERS; row < ROWS; row++)
            differing += spread.labels[row] != (int32_t)number_at(fixture, name, row);
        check(differing <= (methods[m] == &lp_propagator_poisson_mbo ? 2U : 0U),
              "%s differs on %zu rows\n", name, differing);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(selectors_pick_the_peers_rows),
        cmocka_unit_test(propagators_give_the_peers_labels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
