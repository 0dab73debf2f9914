/* From what a user names as DATA to a pool and its test set. */
#include "data/folder.h"
#include "data/formats.h"

#include <string.h>
#include <strings.h>
#include <sys/stat.h>

static bool is_web_page(const lp_input *input) {
    size_t at = 0;
    while (at < input->head_size && input->head[at] <= ' ')
        at++;
    static const char *const starts[] = {"<!doctype", "<html", "<?xml"};
    for (size_t i = 0; i < LP_COUNT(starts); i++)
        if (input->head_size - at >= strlen(starts[i]) &&
            strncasecmp((const char *)input->head + at, starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}

static bool is_text(const lp_input *input) {
    return !is_web_page(input) && !memchr(input->head, 0, input->head_size);
}

static const struct format {
    bool (*recognise)(const lp_input *input);
    lp_reader *read_values, *read_labels;
} formats[] = {
    {lp_is_idx, lp_read_idx, lp_read_idx_labels},
    {is_text, lp_read_table, lp_read_table_labels},
};

static lp_status read_file(lp_context *ctx, const char *path, bool labels,
                           const lp_read_options *options, lp_data *data) {
    LP_INPUT(input);
    LP_TRY(lp_input_open(ctx, path, &input));
    LP_TRY(lp_texts_add(ctx, &data->arena, &data->files, path));
    for (const struct format *format = formats; format < formats + LP_COUNT(formats); format++)
        if (format->recognise(&input))
            return (labels ? format->read_labels : format->read_values)(ctx, &input, options, data);
    return LP_FAIL(ctx, LP_BAD_INPUT, "%s: %s", path,
                   is_web_page(&input) ? "this is a saved web page, not data; download it again"
                                       : "neither IDX nor CSV in UTF-8");
}

static lp_status attach_labels(lp_context *ctx, const char *path, const lp_read_options *options,
                               lp_data *data) {
    const size_t rows = data->values.rows;
    data->classes = (lp_classes){0};
    const lp_status status = read_file(ctx, path, true, options, data);
    if (status == LP_OK && data->values.rows != rows)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: has %zu labels for the %zu rows of %s", path,
                       data->values.rows, rows, data->source);
    return status;
}

static lp_status read_part(lp_context *ctx, lp_part_files files, const lp_read_options *options,
                           lp_data **data) {
    LP_TRY(lp_data_new(ctx, files.values, data));
    LP_TRY(read_file(ctx, files.values, false, options, *data));
    return files.labels && !options->no_labels ? attach_labels(ctx, files.labels, options, *data)
                                               : LP_OK;
}

/* Unpacking takes one core a file, so the two parts are read side by side. */
static lp_status read_parts(lp_context *ctx, const lp_part_files files[2],
                            const lp_read_options *options, lp_data **data) {
    lp_context contexts[2] = {*ctx, lp_context_inner(ctx, ctx->seed)};
    contexts[1].progress = NULL;
    lp_status statuses[2] = {LP_OK, LP_OK};
    lp_data *parts[2] = {NULL, NULL};
    const int count = files[1].values ? 2 : 1;
#pragma omp parallel for num_threads(ctx->threads) schedule(static, 1) if (count > 1)
    for (int i = 0; i < count; i++)
        statuses[i] = read_part(&contexts[i], files[i], options, &parts[i]);
    *data = parts[0];
    if (parts[0])
        parts[0]->test = parts[1];
    else
        lp_data_free(parts[1]);
    LP_TRY(lp_context_adopt(ctx, &contexts[0], statuses[0]));
    return lp_context_adopt(ctx, &contexts[1], statuses[1]);
}

/* May leave something in `*data` when it fails. */
static lp_status read_source(lp_context *ctx, const char *source, const char *labels,
                             const lp_read_options *options, lp_data **data) {
    LP_TRY(lp_read_builtin(ctx, source, data));
    if (*data)
        return labels ? attach_labels(ctx, labels, options, *data) : LP_OK;
    LP_SCRATCH(scratch);
    lp_part_files files[2] = {{source, NULL}, {NULL, NULL}};
    struct stat about;
    if (stat(source, &about) == 0 && S_ISDIR(about.st_mode))
        LP_TRY(lp_folder_parts(ctx, &scratch, source, &files[0], &files[1]));
    if (labels)
        files[0].labels = labels;
    LP_TRY(read_parts(ctx, files, options, data));
    return lp_copy_text(ctx, &(*data)->arena, source, &(*data)->source);
}

/* A source that has a test set stands for that test set. */
static lp_status replace_test(lp_context *ctx, const lp_read_options *options, lp_data *pool) {
    LP_AUTO(lp_data_release) lp_data *other = NULL;
    LP_TRY(read_source(ctx, options->test, NULL, options, &other));
    lp_data_free(pool->test);
    pool->test = other->test ? LP_TAKE(other->test) : LP_TAKE(other);
    return LP_OK;
}

/* scikit-learn's convention. With a single other class, -1 and 1 are the two classes. */
static void drop_minus_one(const lp_context *ctx, lp_data *pool) {
    const int32_t marker = lp_classes_find(&pool->classes, "-1");
    if (!pool->labels || marker == LP_NO_CLASS || pool->classes.names.count < 3)
        return;
    size_t count = 0;
    for (size_t row = 0; row < pool->values.rows; row++)
        if (pool->labels[row] == marker) {
            pool->labels[row] = LP_NO_CLASS;
            count++;
        }
    lp_note(ctx, "%s: the %zu rows labelled -1 are taken as unlabelled", pool->source, count);
}

static lp_status settle_shape(lp_context *ctx, lp_shape shape, lp_data *data) {
    if (shape.height)
        return lp_data_set_shape(ctx, data, shape);
    if (!lp_data_is_images(data) && data->values.type == LP_BYTE && data->values.columns == 784) {
        data->shape = (lp_shape){28, 28, 1};
        lp_note(ctx, "%s: 784 columns of 0 to 255 are taken as 28x28 images", data->source);
    }
    return LP_OK;
}

lp_status lp_data_read(lp_context *ctx, const char *source, const lp_read_options *options,
                       lp_data **data) {
    static const lp_read_options defaults = {0};
    options = options ? options : &defaults;
    LP_AUTO(lp_data_release) lp_data *pool = NULL;
    LP_TRY(read_source(ctx, source, options->labels, options, &pool));
    if (options->test)
        LP_TRY(replace_test(ctx, options, pool));
    LP_TRY(settle_shape(ctx, options->shape, pool));
    lp_data *test = pool->test;
    if (test && test->values.columns != pool->values.columns)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: has %zu values a row, but the pool has %zu",
                       test->source, test->values.columns, pool->values.columns);
    if (test)
        test->shape = pool->shape;
    for (lp_data *part = pool; options->no_labels && part; part = part->test)
        part->labels = NULL;
    drop_minus_one(ctx, pool);
    *data = LP_TAKE(pool);
    return LP_OK;
}
