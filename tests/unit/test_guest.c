/* The library within another program's process. */
#include "check.h"

#include "base/machine.h"
#include "graph/graph.h"
#include "kmeans/kmeans.h"

#include <cblas.h>
#include <labelprop/toolbox.h>
#include <omp.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ROWS = 600, COLUMNS = 300, CLASSES = 40 };

typedef struct job {
    const char *classifier;
    int threads;
    float confidence[ROWS];
} job;

/* Large enough that OpenBLAS would split its calls. */
static void *fit(void *user) {
    job *j = user;
    lp_context ctx = lp_context_default();
    ctx.threads = j->threads;
    LP_SCRATCH(arena);
    const bool newton = strcmp(j->classifier, "newton") == 0;
    const lp_matrix x = random_blobs(&arena, LP_FLOAT, ROWS, COLUMNS, CLASSES, 400);
    int32_t numbers[ROWS], classes[ROWS];
    for (int row = 0; row < ROWS; row++)
        numbers[row] = row < ROWS / 2 ? row % (newton ? 2 : CLASSES) : -1;
    lp_options options = lp_options_default();
    options.classifier = j->classifier;
    options.features = strcmp(j->classifier, "logistic") == 0 ? "standard" : "pca";
    lp_data *data;
    lp_prepared *prepared;
    lp_answers *answers;
    lp_fit *fitted;
    assert_ok(&ctx, lp_data_wrap(&ctx, x.values, LP_FLOAT, ROWS, COLUMNS, (lp_shape){0}, &data));
    assert_ok(&ctx, lp_prepare(&ctx, data, &options, &prepared));
    assert_ok(&ctx, lp_answers_from_numbers(&ctx, numbers, ROWS, &answers));
    assert_ok(&ctx, lp_fit_answers(&ctx, prepared, &options, answers, &fitted));
    const lp_prediction prediction = {.classes = classes, .confidence = j->confidence};
    assert_ok(&ctx, lp_model_predict(&ctx, lp_fit_model(fitted), data, prediction));
    lp_fit_free(fitted);
    lp_answers_free(answers);
    lp_prepared_free(prepared);
    lp_data_free(data);
    return NULL;
}

static bool agree(const job *a, const job *b) {
    for (size_t row = 0; row < ROWS; row++)
        if (a->confidence[row] != b->confidence[row])
            return false;
    return true;
}

TEST(the_hosts_blas_threads_stay_and_change_no_result) {
    const char *classifiers[] = {"logistic", "newton", "landmarks"};
    for (size_t c = 0; c < LP_COUNT(classifiers); c++) {
        job alone = {.classifier = classifiers[c], .threads = 1}, one = alone, other = alone;
        openblas_set_num_threads(1);
        fit(&alone);
        openblas_set_num_threads(3);
        const int hosts = openblas_get_num_threads();
        one.threads = 2;
        other.threads = 5;
        pthread_t thread;
        assert_int_equal(pthread_create(&thread, NULL, fit, &other), 0);
        fit(&one);
        pthread_join(thread, NULL);
        assert_int_equal(openblas_get_num_threads(), hosts);
        check(agree(&alone, &one) && agree(&alone, &other), "%s differs\n", classifiers[c]);
    }
}

TEST(the_child_of_a_fork_fits_too) {
    job parent = {.classifier = "landmarks", .threads = 2}, child = parent;
    fit(&parent);
    const pid_t pid = fork();
    if (pid == 0) {
        alarm(60);
        fit(&child);
        _exit(!agree(&parent, &child));
    }
    int status;
    assert_int_equal(waitpid(pid, &status, 0), pid);
    assert_int_equal(status, 0);
}

static void assert_refused(const lp_context *ctx, lp_status status) {
    assert_int_equal(status, LP_BAD_OPTION);
    assert_non_null(strstr(ctx->message, "lp_context_default"));
}

TEST(a_context_of_zeros_is_refused_wherever_threads_are_used) {
    lp_context ctx = lp_context_default(), zero = {0};
    const lp_options options = lp_options_default();
    const lp_classify_options classify = lp_classify_options_default();
    const lp_cluster_options cluster = lp_cluster_options_default();
    lp_data *data, *other;
    lp_prepared *prepared;
    lp_session *session;
    lp_model *model;
    lp_clustering *clustering;
    lp_fit *fitted;
    lp_step step;
    uint8_t pixels[4] = {0}, places[4];
    assert_ok(&ctx, lp_data_read(&ctx, "iris", NULL, &data));
    assert_refused(&zero, lp_data_read(&zero, "iris", NULL, &other));
    assert_refused(&zero, lp_data_wrap(&zero, pixels, LP_BYTE, 2, 2, (lp_shape){0}, &other));
    assert_refused(&zero, lp_quantize(&zero, pixels, 4, 1, 2, 0, &(lp_palette){0}, places));
    assert_refused(&zero, lp_prepare(&zero, data, &options, &prepared));
    assert_refused(&zero, lp_cluster(&zero, data, &cluster, &clustering));
    assert_refused(&zero, lp_classify(&zero, data, &classify, &model));
    assert_refused(&zero, lp_session_open(&zero, data, &options, NULL, &session));

    assert_ok(&ctx, lp_session_open(&ctx, data, &options, NULL, &session));
    assert_ok(&ctx, lp_session_ask(&ctx, session, 5, &step));
    assert_refused(&zero, lp_session_ask(&zero, session, 5, &step));
    assert_refused(&zero, lp_session_result(&zero, session, &fitted));
    assert_ok(&ctx, lp_classify(&ctx, data, &classify, &model));
    assert_refused(&zero, lp_model_read_data(&zero, model, "iris", NULL, &other));
    assert_refused(&zero, lp_model_predict(&zero, model, data, (lp_prediction){0}));
    lp_model_free(model);
    lp_session_free(session);
    lp_data_free(data);
}

TEST(every_schedule_takes_each_iteration_once) {
    for (int threads = 1; threads <= 5; threads++)
        for (size_t count = 0; count < 40; count += 13) {
            int visits[40] = {0};
            size_t order[40], done = 0, inner = 0;
#pragma omp parallel num_threads(threads)
            {
#pragma omp for schedule(dynamic, 3) nowait
                for (size_t i = 0; i < count; i += 2)
                    visits[i]++;
#pragma omp for schedule(guided)
                for (size_t i = 1; i < count; i += 2)
                    visits[i]++;
#pragma omp for schedule(dynamic)
                for (size_t i = count; i > 0; i--)
                    visits[i - 1] *= 10;
#pragma omp for ordered schedule(static, 2)
                for (size_t i = 0; i < count; i++) {
#pragma omp ordered
                    order[done++] = i;
                }
#pragma omp parallel num_threads(1)
#pragma omp critical(inner)
                inner += (size_t)omp_get_thread_num() + 1;
            }
            assert_int_equal(inner, threads);
            assert_int_equal(done, count);
            for (size_t i = 0; i < count; i++)
                check(visits[i] == 10 && order[i] == i, "%zu of %zu\n", i, count);
        }
}

/* Equal centres leave clusters empty. Their refilling once took its room by the outer team's
 * thread number, which ASan sees. */
TEST(kmeans_refills_clusters_within_an_outer_team) {
    double inertias[4];
#pragma omp parallel for num_threads(4)
    for (size_t i = 0; i < LP_COUNT(inertias); i++) {
        lp_context ctx = {.threads = 1};
        LP_SCRATCH(arena);
        const lp_matrix x = random_blobs(&arena, LP_BYTE, 60, 64, 3, 0);
        const lp_kmeans_options options = lp_kmeans_defaults(3);
        lp_clusters clusters = {.centres = {LP_FLOAT, 3, 64, zeros(&arena, 3, 64 * sizeof(float))},
                                .of_row = zeros(&arena, x.rows, sizeof(int32_t)),
                                .squared = zeros(&arena, x.rows, sizeof(float))};
        inertias[i] = lp_lloyd(&ctx, &x, &options, &clusters) == LP_OK ? clusters.inertia : NAN;
    }
    for (size_t i = 0; i < LP_COUNT(inertias); i++)
        assert_near(inertias[i], 0, 0);
}

static void count_note(void *user, const char *text) {
    *(int *)user += strstr(text, "stopped at its limit") != NULL;
}

/* Along a chain, each step of the solver carries an answer one node further. */
static int notes_on_a_chain(size_t nodes) {
    int notes = 0;
    lp_context ctx = {.threads = 1, .note = count_note, .user = &notes};
    LP_SCRATCH(arena);
    lp_graph chain = {.nodes = nodes,
                      .starts = zeros(&arena, nodes + 1, sizeof(size_t)),
                      .ends = zeros(&arena, 2 * nodes, sizeof(int32_t)),
                      .transitions = zeros(&arena, 2 * nodes, sizeof(float)),
                      .degrees = zeros(&arena, nodes, sizeof(float))};
    for (size_t node = 0; node < nodes; node++) {
        chain.starts[node + 1] = 2 * node + 2;
        chain.ends[2 * node] = (int32_t)lp_max(node, 1) - 1;
        chain.ends[2 * node + 1] = (int32_t)lp_min(node + 1, nodes - 1);
        chain.transitions[2 * node] = chain.transitions[2 * node + 1] = 0.5F;
        chain.degrees[node] = 2;
    }
    bool *fixed = zeros(&arena, nodes, sizeof *fixed);
    lp_matrix values;
    assert_ok(&ctx, lp_graph_values_new(&ctx, &arena, &chain, 1, &values));
    fixed[0] = true;
    *lp_float_row(&values, 0) = 1;
    assert_ok(&ctx, lp_graph_solve(&ctx, &chain, 1, fixed, &values));
    return notes;
}

TEST(a_solver_at_its_limit_says_so) {
    assert_int_equal(notes_on_a_chain(50), 0);
    assert_int_equal(notes_on_a_chain(2500), 1);
}

typedef struct limits {
    double cores, bytes;
} limits;

/* Makes the files, each a path and its text, reads the limits, and removes them again. */
static limits limits_of(const char *files[][2], size_t count) {
    char top[] = "/tmp/labelprop-XXXXXX", paths[8][64];
    assert_non_null(mkdtemp(top));
    for (size_t i = 0; i < count; i++) {
        snprintf(paths[i], sizeof *paths, "%s/%s", top, files[i][0]);
        FILE *file = files[i][1] ? fopen(paths[i], "w") : NULL;
        assert_true(file ? fputs(files[i][1], file) >= 0 && !fclose(file) : !mkdir(paths[i], 0700));
    }
    const limits found = {.cores = lp_cgroup_limit(LP_CORES, paths[0], top),
                          .bytes = lp_cgroup_limit(LP_BYTES, paths[0], top)};
    while (count--)
        remove(paths[count]);
    remove(top);
    return found;
}

TEST(the_tightest_limits_of_the_control_groups_count) {
    const char *second[][2] = {{"own", "0::/job/step\n"},
                               {"job"},
                               {"job/step"},
                               {"job/cpu.max", "150000 100000\n"},
                               {"job/step/cpu.max", "max 100000\n"},
                               {"memory.max", "9000\n"},
                               {"job/step/memory.max", "5000\n"}};
    const char *first[][2] = {{"own", "5:pids:/x\n4:memory:/docker/1\n3:cpu,cpuacct:/docker/1\n"},
                              {"memory"},
                              {"cpu,cpuacct"},
                              {"memory/memory.limit_in_bytes", "5000\n"},
                              {"cpu,cpuacct/cpu.cfs_quota_us", "150000\n"},
                              {"cpu,cpuacct/cpu.cfs_period_us", "100000\n"}};
    const limits found[] = {limits_of(first, LP_COUNT(first)), limits_of(second, LP_COUNT(second))};
    for (size_t i = 0; i < LP_COUNT(found); i++) {
        assert_near(found[i].cores, 1.5, 0);
        assert_near(found[i].bytes, 5000, 0);
    }
    first[4][1] = "-1\n";
    assert_true(isinf(limits_of(first, LP_COUNT(first)).cores));
    assert_true(isinf(limits_of(second, 1).bytes));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_hosts_blas_threads_stay_and_change_no_result),
        cmocka_unit_test(the_child_of_a_fork_fits_too),
        cmocka_unit_test(a_context_of_zeros_is_refused_wherever_threads_are_used),
        cmocka_unit_test(every_schedule_takes_each_iteration_once),
        cmocka_unit_test(kmeans_refills_clusters_within_an_outer_team),
        cmocka_unit_test(a_solver_at_its_limit_says_so),
        cmocka_unit_test(the_tightest_limits_of_the_control_groups_count)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
