/* From what a user names as DATA to a pool and its test set. */
#include "base/files/names.h"
#include "base/files/paths.h"
#include "io/conform.h"
#include "io/extras.h"
#include "io/folder.h"
#include "io/pictures/pictures.h"

enum { POOL, TEST, PARTS };

static const lp_read_options defaults = {0};

static lp_status open_file(lp_context *ctx, const char *path, lp_data *data, lp_input *input) {
    LP_TRY(lp_input_open(ctx, path, input));
    return lp_data_add_input(ctx, data, path);
}

/* May leave something in `*data` when it fails, and a test set in it when it does not. Pictures
 * are only opened. */
static lp_status read_part(lp_context *ctx, lp_part_names part, const lp_request *request,
                           lp_data **data) {
    if (request->labels_only && part.labels)
        part = (lp_part_names){part.labels};
    LP_TRY(lp_read_builtin(ctx, part.values, request, data));
    if (*data)
        return LP_OK;
    LP_TRY(lp_data_new(ctx, lp_input_name(part.values), data));
    if (lp_is_folder(part.values))
        return lp_pictures_open_folder(ctx, part.values, request, *data);
    LP_INPUT(input);
    LP_TRY(open_file(ctx, part.values, *data, &input));
    return lp_read_any(ctx, &input, request, *data);
}

static lp_status add_labels(lp_context *ctx, const char *path, const lp_read_options *options,
                            lp_data *data) {
    /* `no_labels` ignores only the data's own. */
    if (!path || (options->no_labels && path != options->labels))
        return LP_OK;
    lp_read_options wanted = *options;
    wanted.no_labels = false;
    LP_INPUT(input);
    LP_TRY(open_file(ctx, path, data, &input));
    return lp_attach_labels(ctx, &input, &wanted, data);
}

static lp_status read_labelled(lp_context *ctx, lp_part_names part, const lp_request *request,
                               lp_data **data) {
    const lp_status status = read_part(ctx, part, request, data);
    if (status == LP_OK) {
        LP_TRY(add_labels(ctx, part.labels, request->options, *data));
        return lp_pictures_decode(ctx, request, *data);
    }
    /* If the files are swapped, it helps to hear what each of them holds. */
    lp_context inner = lp_context_inner(ctx, ctx->seed);
    LP_AUTO(lp_data_release) lp_data *labels = NULL;
    if (status == LP_BAD_INPUT && part.labels &&
        read_part(&inner, part, &(lp_request){request->options, .labels_only = true}, &labels) ==
            status)
        lp_explain(ctx, "%s; and %s", ctx->message, inner.message);
    return status;
}

static lp_status locate(lp_context *ctx, lp_arena *arena, const char *source,
                        lp_part_names parts[PARTS]) {
    parts[POOL] = (lp_part_names){source};
    parts[TEST] = (lp_part_names){0};
    if (lp_is_builtin(source) || !lp_is_folder(source))
        return LP_OK;
    return lp_folder_parts(ctx, arena, source, &parts[POOL], &parts[TEST]);
}

/* A source that has a test set stands for that test set. */
static lp_status read_compared(lp_context *ctx, const char *source, const char *labels,
                               const lp_request *request, lp_data **data) {
    LP_SCRATCH(scratch);
    lp_part_names parts[PARTS];
    LP_TRY(locate(ctx, &scratch, source, parts));
    const lp_part_names part = parts[parts[TEST].values ? TEST : POOL];
    LP_AUTO(lp_data_release) lp_data *whole = NULL;
    LP_TRY(read_part(ctx, part, request, &whole));
    lp_data *wanted = whole->test ? whole->test : whole;
    LP_TRY(add_labels(ctx, labels ? labels : part.labels, request->options, wanted));
    LP_TRY(lp_pictures_decode(ctx, request, wanted));
    *data = whole->test ? LP_TAKE(whole->test) : LP_TAKE(whole);
    /* An archive is an input, whichever of its parts is kept. */
    return whole ? lp_buffer_append(ctx, &(*data)->arena, &(*data)->files, whole->files.data,
                                    whole->files.size)
                 : LP_OK;
}

/* Unpacking takes one core a file. */
static lp_status read_side_by_side(lp_context *ctx, const lp_part_names parts[PARTS],
                                   const lp_request *request, lp_data *read[PARTS]) {
    lp_context contexts[PARTS] = {*ctx, lp_context_inner(ctx, ctx->seed)};
    contexts[TEST].progress = NULL;
    lp_status statuses[PARTS];
#pragma omp parallel for num_threads(ctx->threads) schedule(static, 1)
    for (int i = 0; i < PARTS; i++)
        statuses[i] = read_labelled(&contexts[i], parts[i], request, &read[i]);
    LP_TRY(lp_context_adopt(ctx, &contexts[POOL], statuses[POOL]));
    return lp_context_adopt(ctx, &contexts[TEST], statuses[TEST]);
}

static void release_parts(lp_data *(*read)[PARTS]) {
    lp_data_free((*read)[POOL]);
    lp_data_free((*read)[TEST]);
}

/* Tables are read on every core anyway, and need to know the pool's columns. */
static bool stands_alone(lp_part_names test, const lp_read_options *options) {
    return test.values && !options->test && !lp_name_fits(test.values, "*.[ct]sv*|*.txt*");
}

lp_status lp_data_read(lp_context *ctx, const char *source, const lp_read_options *options,
                       lp_data **data) {
    LP_TRY(lp_context_check(ctx));
    options = options ? options : &defaults;
    LP_SCRATCH(scratch);
    lp_part_names parts[PARTS];
    LP_TRY(locate(ctx, &scratch, source, parts));
    if (options->labels)
        parts[POOL].labels = options->labels;
    LP_AUTO(release_parts) lp_data *read[PARTS] = {NULL, NULL};
    lp_request request = {options};
    LP_TRY(stands_alone(parts[TEST], options)
               ? read_side_by_side(ctx, parts, &request, read)
               : read_labelled(ctx, parts[POOL], &request, &read[POOL]));
    lp_data *pool = read[POOL];
    LP_TRY(lp_conform_pool(ctx, options, pool));
    LP_TRY(lp_copy_text(ctx, &pool->arena, lp_input_name(source), &pool->source));
    LP_TRY(lp_data_set_encoder(ctx, pool, options->encoder));

    if (options->test || parts[TEST].values || pool->test) {
        lp_form form;
        LP_TRY(lp_form_of(ctx, pool, &form));
        request.like = &form;
        if (options->test)
            LP_TRY(read_compared(ctx, options->test, NULL, &request, &read[TEST]));
        else if (parts[TEST].values && !read[TEST])
            LP_TRY(read_labelled(ctx, parts[TEST], &request, &read[TEST]));
        if (read[TEST]) {
            lp_data_free(pool->test);
            pool->test = LP_TAKE(read[TEST]);
        }
        LP_TRY(lp_pictures_decode(ctx, &request, pool->test));
        LP_TRY(lp_conform_like(ctx, options, &form, "the pool", pool->test));
    }
    LP_TRY(lp_attach_extras(ctx, options, NULL, pool));
    *data = LP_TAKE(read[POOL]);
    return LP_OK;
}

lp_status lp_data_read_like(lp_context *ctx, const char *source, const lp_read_options *options,
                            const lp_form *like, lp_data **data) {
    LP_TRY(lp_context_check(ctx));
    options = options ? options : &defaults;
    LP_AUTO(lp_data_release) lp_data *rows = NULL;
    LP_TRY(lp_form_check_embeddings(ctx, like, options->embeddings));
    /* With embeddings, it is those that must have the form. */
    const lp_request request = {options, options->embeddings ? NULL : like};
    lp_status status = read_compared(ctx, options->test ? options->test : source, options->labels,
                                     &request, &rows);
    if (status == LP_OK && request.like)
        status = lp_conform_like(ctx, options, like, "the model", rows);
    if (status == LP_BAD_INPUT && request.like && like->embeddings)
        lp_explain(ctx, "the model was made from `embeddings`, and needs the new rows' too: %s",
                   ctx->message);
    LP_TRY(status);
    LP_TRY(lp_attach_extras(ctx, options, like, rows));
    LP_TRY(lp_data_set_encoder(ctx, rows, options->encoder));
    *data = LP_TAKE(rows);
    return LP_OK;
}

lp_status lp_labels_read(lp_context *ctx, const char *source, const lp_read_options *options,
                         lp_data **data) {
    lp_read_options wanted = options ? *options : defaults;
    wanted.no_labels = false;
    const lp_request request = {&wanted, .labels_only = true};
    LP_SCRATCH(scratch);
    lp_part_names parts[PARTS];
    LP_TRY(locate(ctx, &scratch, source, parts));
    LP_AUTO(lp_data_release) lp_data *pool = NULL;
    LP_TRY(read_part(ctx, parts[POOL], &request, &pool));
    if (!pool->labels)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: has no labels", source);
    if (parts[TEST].values && !pool->test) {
        lp_context inner = lp_context_inner(ctx, ctx->seed);
        const lp_status status = read_part(&inner, parts[TEST], &request, &pool->test);
        /* A test table need not have labels. */
        if (status != LP_OK && (parts[TEST].labels || status != LP_BAD_INPUT))
            return lp_context_adopt(ctx, &inner, status);
        if (status != LP_OK || !pool->test->labels)
            lp_data_free(LP_TAKE(pool->test));
    }
    *data = LP_TAKE(pool);
    return LP_OK;
}
