/* Fails each allocation of a job in turn, the libraries' too. The job must then fail with a message
 * or give its usual result, and leak nothing. */
#include "check.h"

#include "answers/answers.h"
#include "base/number.h"
#include "dataset/columns.h"
#include "dataset/identity/identity.h"
#include "features/features.h"
#include "io/export.h"
#include "report/agreement.h"
#include "report/labels.h"
#include "report/result.h"
#include "report/run_page.h"

#include <dlfcn.h>
#include <errno.h>
#include <ftw.h>
#include <labelprop/frame.h>
#include <string.h>
#include <unistd.h>

/* These stand in front of glibc's allocator, or of ASan's. ASan allocates before it is ready to
 * check anything. */
#define UNCHECKED __attribute__((no_sanitize("address", "undefined")))
#define BEHIND(type, name, ...)                                                                    \
    type libc_##name(__VA_ARGS__) __asm__("__libc_" #name);                                        \
    type asan_##name(__VA_ARGS__) __asm__("__interceptor_" #name) __attribute__((weak))
#define PASS_ON(name, ...) (asan_##name ? asan_##name : libc_##name)(__VA_ARGS__)

BEHIND(void *, malloc, size_t);
BEHIND(void *, calloc, size_t, size_t);
BEHIND(void *, realloc, void *, size_t);
BEHIND(void, free, void *);

/* Volatile, since the compiler takes it that malloc touches no variable. */
static volatile long countdown, live;

/* libzip 1.7 drops a block of its own when the next one cannot be had. */
static volatile bool failed_in_libzip;

/* The parser of jansson 2.14 overruns a string that it could not grow. */
static volatile bool parses_json;

const char *suppressions(void) __asm__("__lsan_default_suppressions");
const char *suppressions(void) {
    return "leak:libzip.so";
}

/* The OpenMP runtime and OpenBLAS end the process when they run out. libtiff 4.5 leaks, and
 * libwebp 1.2 frees a stray pointer. */
UNCHECKED static bool must_fail(void *caller) {
    if (countdown == 0 || --countdown > 0)
        return false;
    Dl_info place;
    const char *library = dladdr(caller, &place) ? place.dli_fname : "";
    if (strstr(library, "omp.so") || strstr(library, "blas") || strstr(library, "libtiff") ||
        strstr(library, "libwebp") || (parses_json && strstr(library, "jansson")))
        return false;
    failed_in_libzip = strstr(library, "libzip");
    errno = ENOMEM;
    return true;
}

UNCHECKED static void *counted(void *block) {
    live += block != NULL;
    return block;
}

UNCHECKED void *malloc(size_t size) {
    return must_fail(__builtin_return_address(0)) ? NULL : counted(PASS_ON(malloc, size));
}

UNCHECKED void *calloc(size_t nmemb, size_t size) {
    return must_fail(__builtin_return_address(0)) ? NULL : counted(PASS_ON(calloc, nmemb, size));
}

UNCHECKED void *realloc(void *ptr, size_t size) {
    if (must_fail(__builtin_return_address(0)))
        return NULL;
    return ptr ? PASS_ON(realloc, ptr, size) : counted(PASS_ON(realloc, ptr, size));
}

UNCHECKED void free(void *ptr) {
    live -= ptr != NULL;
    PASS_ON(free, ptr);
}

typedef struct job {
    const char *source, *setting;
    lp_status (*run)(lp_context *ctx, const struct job *j, uint64_t *result);
} job;

static char folder[] = "scratch-XXXXXX", home[4096];

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *walk) {
    LP_UNUSED(about, kind, walk);
    return remove(path);
}

static void remove_tree(const char *path) {
    nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void fail_each_allocation(job j) {
    lp_context ctx = lp_context_default();
    ctx.threads = 1;
    uint64_t usual = 0;
    assert_ok(&ctx, j.run(&ctx, &j, &usual));
    long failures = 0;
    for (long turn = 1, unspent = 0; !unspent; turn++) {
        remove_tree("out");
        const long before = live;
        uint64_t result = 0;
        *ctx.message = '\0';
        failed_in_libzip = false;
        countdown = turn;
        const lp_status status = j.run(&ctx, &j, &result);
        unspent = countdown;
        countdown = 0;
        failures += status != LP_OK;
        check(live <= before + failed_in_libzip, "%s %s: allocation %ld leaks: %s\n", j.source,
              j.setting, turn, ctx.message);
        check(status == LP_OK ? result == usual : *ctx.message && !unspent,
              "%s %s: allocation %ld changes the result\n", j.source, j.setting, turn);
    }
    remove_tree("out");
    print_message("%s %s: %ld failures\n", j.source, j.setting, failures);
    assert_true(failures > 10);
}

static void mix(uint64_t *result, const char *text) {
    while (text && *text)
        *result = *result * 31 + (uint8_t)*text++;
}

static lp_status read_fixture(lp_context *ctx, const char *name, lp_data **data) {
    char path[2 * sizeof home];
    snprintf(path, sizeof path, "%s/%s", home, name);
    return lp_data_read(ctx, path, NULL, data);
}

static lp_status write_results(lp_context *ctx, const lp_run *run) {
    LP_OUTPUTS(outputs);
    FILE *stream;
    LP_TRY(lp_outputs_open(ctx, &outputs, "out/all", &stream));
    lp_labels_print(stream, run->data, run->fit->model, run->fit->result, run->fit->sources);
    json_auto_t *json = lp_run_json(run, 0);
    LP_TRY(lp_json_print(ctx, stream, json));
    LP_SCRATCH(scratch);
    lp_study study;
    LP_TRY(lp_study_run(ctx, &scratch, run, &study));
    return lp_run_page(ctx, stream, &study, (char *[]){"labelprop", NULL});
}

static lp_status run_and_report(lp_context *ctx, const job *j, uint64_t *result) {
    LP_AUTO(lp_data_release) lp_data *data = NULL;
    LP_TRY(read_fixture(ctx, j->source, &data));
    lp_options options = lp_options_default();
    LP_TRY(lp_options_recipe(ctx, j->setting, &options));
    options.budget = 6;
    LP_AUTO(lp_session_release) lp_session *session = NULL;
    LP_TRY(lp_session_open(ctx, data, &options, NULL, &session));
    LP_RUN(run);
    LP_TRY(lp_run_once(ctx, session, &options, NULL, &run));
    for (size_t row = 0; row < data->values.rows; row++)
        mix(result, lp_fit_label(run.fit, row));
    return write_results(ctx, &run);
}

TEST(a_run) {
    fail_each_allocation((job){"fixtures/format-1/images.npz", "graph", run_and_report});
    fail_each_allocation((job){"fixtures/format-1/table.csv", "committee", run_and_report});
    fail_each_allocation((job){"fixtures/format-1/table.csv", "tutorial", run_and_report});
    fail_each_allocation((job){"fuzz/seeds/table/typed.csv", "tutorial", run_and_report});
}

static lp_status export_and_read(lp_context *ctx, const job *j, uint64_t *result) {
    LP_AUTO(lp_data_release) lp_data *data = NULL;
    LP_AUTO(lp_data_release) lp_data *back = NULL;
    LP_TRY(read_fixture(ctx, j->source, &data));
    LP_TRY(lp_export(ctx, data, j->setting, "out"));
    LP_TRY(lp_data_read(ctx, "out", NULL, &back));
    for (const lp_data *part = back; part; part = part->test)
        for (size_t row = 0; row < part->values.rows; row++) {
            mix(result, lp_data_label(part, row));
            *result += lp_row_fingerprint(part, row, false);
        }
    return LP_OK;
}

TEST(every_format) {
    for (size_t i = 0; i < lp_export_formats.count; i++)
        fail_each_allocation((job){"fuzz/seeds/npy/parts.npz",
                                   lp_choice_at(&lp_export_formats, i)->name, export_and_read});
    fail_each_allocation((job){"fuzz/seeds/table/typed.csv", "npz", export_and_read});
    fail_each_allocation((job){"fuzz/seeds/npy/sparse.npz", "csv", export_and_read});
}

static lp_status load_and_predict(lp_context *ctx, const job *j, uint64_t *result) {
    LP_SCRATCH(scratch);
    const char *path;
    LP_AUTO(lp_model_release) lp_model *model = NULL;
    LP_TRY(lp_format(ctx, &scratch, &path, "%s/%s", home, j->setting));
    LP_TRY(lp_model_load(ctx, path, &model));
    LP_AUTO(lp_data_release) lp_data *data = NULL;
    LP_TRY(lp_format(ctx, &scratch, &path, "%s/%s", home, j->source));
    LP_TRY(lp_model_read_data(ctx, model, path, NULL, &data));
    lp_prediction prediction;
    LP_TRY(lp_prediction_new(ctx, &scratch, data->values.rows, &prediction));
    LP_TRY(lp_model_predict(ctx, model, data, prediction));
    for (size_t row = 0; row < data->values.rows; row++)
        mix(result, lp_model_class(model, (size_t)prediction.classes[row]));
    return lp_model_save(ctx, "out/model.lp", model);
}

TEST(a_prediction) {
    fail_each_allocation(
        (job){"fuzz/seeds/picture", "fixtures/format-1/images-graph.lp", load_and_predict});
    fail_each_allocation(
        (job){"fixtures/format-1/table.csv", "fixtures/format-1/table-graph.lp", load_and_predict});
}

static lp_status read_and_write_answers(lp_context *ctx, const job *j, uint64_t *result) {
    LP_AUTO(lp_data_release) lp_data *data = NULL;
    LP_AUTO(lp_answers_release) lp_answers *answers = NULL;
    const char *path;
    LP_TRY(read_fixture(ctx, j->source, &data));
    LP_TRY(lp_format(ctx, &data->arena, &path, "%s/%s", home, j->setting));
    LP_TRY(lp_answers_read(ctx, path, data, &answers));
    for (size_t i = 0; i < answers->count; i++)
        mix(result, answers->at[i].label);
    return lp_answers_write(ctx, "out/answers.csv", data, answers);
}

TEST(an_answers_file) {
    fail_each_allocation((job){"fixtures/format-1/table.csv", "fixtures/format-1/answers.csv",
                               read_and_write_answers});
}

static lp_status label_together(lp_context *ctx, const job *j, uint64_t *result) {
    LP_AUTO(lp_data_release) lp_data *data = NULL;
    LP_AUTO(lp_session_release) lp_session *session = NULL;
    LP_AUTO(lp_answers_release) lp_answers *theirs = NULL;
    LP_AUTO(lp_answers_release) lp_answers *merged = NULL;
    LP_AUTO(lp_fit_release) lp_fit *fit = NULL;
    lp_options options = lp_options_default();
    LP_TRY(lp_options_recipe(ctx, j->setting, &options));
    LP_TRY(read_fixture(ctx, j->source, &data));
    LP_TRY(lp_answers_from_numbers(ctx, (int32_t[]){0, 1, 0, 1}, 4, &theirs));
    LP_TRY(lp_answers_new(ctx, &merged));
    LP_TRY(lp_answers_merge(ctx, merged, theirs, "bob"));
    LP_TRY(lp_session_open(ctx, data, &options, NULL, &session));
    LP_TRY(lp_session_restart(ctx, session, &options, merged));
    LP_TRY(lp_session_sign(ctx, session, "ann"));
    LP_TRY(lp_session_offer(ctx, session, "0,1"));
    lp_session_plan(session, 10);
    LP_TRY(lp_session_follow(ctx, session, 0, NULL));
    LP_TRY(lp_session_answer(ctx, session, 0, "1", NULL));
    LP_TRY(lp_session_rename(ctx, session, "1", "one", NULL));
    LP_TRY(lp_session_decide(ctx, session, &(lp_reply){.row = 0, .label = "one"}, 1, NULL));
    int32_t rows[4];
    size_t count = LP_COUNT(rows), total;
    LP_TRY(lp_session_list(ctx, session, &(lp_filter){.label = "one", .answered = true}, &fit, rows,
                           &count, &total));
    check(total == 3, "%zu rows are answered 'one'\n", total);
    json_auto_t *agreement = NULL;
    mix(result, lp_fit_label(fit, 0));
    return lp_agreement_json(ctx, data, session->log.answers, &agreement);
}

TEST(several_annotators) {
    fail_each_allocation((job){"fixtures/format-1/table.csv", "random", label_together});
}

/* The fuzzer's seed has the model's settings, its vocabulary and its weights, a form feed apart. */
static lp_status unpack_encoder(lp_context *ctx, const char *family) {
    char path[2 * sizeof home];
    snprintf(path, sizeof path, "%s/fuzz/seeds/encoder/%s", home, family);
    LP_INPUT(seed);
    LP_TRY(lp_input_open(ctx, path, &seed));
    const char *settings = (const char *)seed.head, *pieces = strchr(settings, '\f') + 1;
    const char *weights = strchr(pieces, '\f') + 1, *end = settings + seed.head_size;
    remove_tree("encoder");
    LP_TRY(lp_outputs_put(ctx, "encoder/config.json", settings, (size_t)(pieces - settings) - 1));
    LP_TRY(lp_outputs_put(ctx, "encoder/preprocessor_config.json", settings,
                          (size_t)(pieces - settings) - 1));
    LP_TRY(lp_outputs_put(ctx, "encoder/vocab.txt", pieces, (size_t)(weights - pieces) - 1));
    return lp_outputs_put(ctx, "encoder/model.safetensors", weights, (size_t)(end - weights));
}

static lp_status encode(lp_context *ctx, const job *j, uint64_t *result) {
    LP_SCRATCH(scratch);
    LP_AUTO(lp_data_release) lp_data *data = NULL;
    LP_AUTO(lp_store_clear) lp_store store = {0};
    lp_views views;
    LP_TRY(lp_data_read(
        ctx, j->source,
        &(lp_read_options){.encoder = "encoder", .text = *j->setting ? j->setting : NULL}, &data));
    LP_TRY(lp_features_learn(ctx, data, &(lp_options){.features = "encoder"}, &store));
    LP_TRY(lp_features_apply(ctx, &scratch, &store, data, 0, 1, &views));
    mix(result, lp_write_number(lp_value(&views.at[0].x, 0, 0), 6).text);
    return LP_OK;
}

TEST(an_encoder) {
    static const char texts[] = "x,text\n0.5,the cat sat\n0.2,a dog ran\n0.9,a bird flew\n";
    static const char picture[] = "P5 2 2 255 abcd", other[] = "P5 2 2 255 zAzA";
    lp_context ctx = lp_context_default();
    setenv("LABELPROP_CACHE", "out", 1);
    parses_json = true;
    assert_ok(&ctx, lp_outputs_put(&ctx, "texts.csv", texts, strlen(texts)));
    assert_ok(&ctx, lp_outputs_put(&ctx, "pictures/a.pgm", picture, strlen(picture)));
    assert_ok(&ctx, lp_outputs_put(&ctx, "pictures/b.pgm", other, strlen(other)));
    assert_ok(&ctx, unpack_encoder(&ctx, "bert"));
    fail_each_allocation((job){"texts.csv", "text", encode});
    assert_ok(&ctx, unpack_encoder(&ctx, "dinov2"));
    fail_each_allocation((job){"pictures", "", encode});
}

static lp_status read_frames(lp_context *ctx, const job *j, uint64_t *result) {
    enum { ROWS = 4 };
    static const double numbers[ROWS] = {1.5, NAN, -2, 4};
    static const int32_t places[ROWS] = {0, 1, -1, 1}, rows[ROWS] = {3, 0, 1, 1};
    static const char *const words[] = {"red ", "blue"}, *const truths[] = {"True", "False"};
    const lp_frame_column series[] = {
        {.name = "size", .type = LP_DOUBLE, .values = numbers},
        {.name = "colour", .type = LP_INT, .values = places, .texts = words, .text_count = 2},
        {.type = LP_INT, .values = places, .texts = truths, .text_count = 2}};
    const lp_frame table = {.rows = ROWS, .columns = LP_COUNT(series), .series = series};
    const lp_frame frames[] = {{.rows = ROWS,
                                .columns = table.columns,
                                .series = series,
                                .labels = &series[1],
                                .test = &table},
                               {.rows = ROWS,
                                .columns = 4,
                                .values = numbers,
                                .entries = ROWS,
                                .row_of = rows,
                                .column_of = rows}};
    LP_UNUSED(j);
    for (size_t i = 0; i < LP_COUNT(frames); i++) {
        LP_AUTO(lp_data_release) lp_data *data = NULL;
        LP_TRY(lp_data_read_frame(ctx, &frames[i], NULL, &data));
        for (size_t k = 0; k < lp_data_columns(data); k++)
            mix(result, lp_data_value_text(data, ROWS - 1, k).text);
        mix(result, lp_data_label(data, 0));
    }
    return LP_OK;
}

TEST(rows_in_memory) {
    fail_each_allocation((job){.source = "frames", .setting = "", .run = read_frames});
}

int main(void) {
    const char *temporary = getenv("TMPDIR");
    if (!getcwd(home, sizeof home) || chdir(temporary ? temporary : P_tmpdir) != 0 ||
        !mkdtemp(folder) || chdir(folder) != 0)
        return 1;
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_run),
                                       cmocka_unit_test(every_format),
                                       cmocka_unit_test(a_prediction),
                                       cmocka_unit_test(an_answers_file),
                                       cmocka_unit_test(an_encoder),
                                       cmocka_unit_test(rows_in_memory),
                                       cmocka_unit_test(several_annotators)};
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    if (chdir("..") == 0)
        remove_tree(folder);
    return failed;
}
