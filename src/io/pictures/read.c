#include "io/pictures/pictures.h"

#include "dataset/values.h"
#include "image/resample.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum {
    LARGEST_KEPT_SIDE = 64, /* Pictures no larger than this keep their size. */
    SMALL_SIDE = 32,
    SIZE_SAMPLE = 101,
    SLAB = 512,      /* Pictures between two reports of progress. */
    OVERSAMPLING = 4 /* JPEG's own shrinking is coarser than ours, so it stops this far short. */
};

typedef struct job {
    const lp_request *request;
    lp_data *data;
    lp_input *only; /* NULL for a folder. */
    lp_shape shape;
    bool may_add_colour;
    lp_values_builder values;
} job;

/* What became of one picture. */
typedef struct outcome {
    bool resized, needs_colour;
} outcome;

static lp_status decode_input(lp_context *ctx, lp_arena *arena, lp_input *input, size_t least,
                              lp_image *image, uint64_t *content) {
    LP_TRY(lp_image_decode(ctx, arena, input, least, image));
    *content = XXH3_64bits(input->head, input->head_size);
    return LP_OK;
}

static lp_status decode(lp_context *ctx, lp_arena *arena, const job *j, size_t row, size_t least,
                        lp_image *image) {
    if (j->only)
        return decode_input(ctx, arena, j->only, least, image, &j->data->contents[row]);
    const char *path;
    LP_TRY(lp_format(ctx, arena, &path, "%s/%s", j->data->folder, j->data->row_names.at[row]));
    LP_INPUT(input);
    LP_TRY(lp_input_open(ctx, path, &input));
    return decode_input(ctx, arena, &input, least, image, &j->data->contents[row]);
}

static int by_size(const void *a, const void *b) {
    const lp_shape *x = a, *y = b;
    const size_t first = x->height * x->width, second = y->height * y->width;
    return first != second ? (first > second) - (first < second)
                           : (x->height > y->height) - (x->height < y->height);
}

/* The median size, which is the size of the majority if there is one; or a small one. */
static lp_status choose_size(lp_context *ctx, const job *j, lp_shape *size) {
    const size_t rows = j->data->row_names.count, count = lp_min(rows, SIZE_SAMPLE);
    lp_shape sizes[SIZE_SAMPLE];
    for (size_t i = 0; i < count; i++) {
        LP_SCRATCH(scratch);
        lp_image image;
        LP_TRY(decode(ctx, &scratch, j, i * rows / count, LP_SIZE_ONLY, &image));
        sizes[i] = image.shape;
    }
    qsort(sizes, count, sizeof *sizes, by_size);
    *size = sizes[count / 2];
    const size_t longer = lp_max(size->height, size->width);
    if (longer > LARGEST_KEPT_SIDE &&
        by_size(&sizes[count / 4], &sizes[count - 1 - count / 4]) != 0)
        *size = (lp_shape){SMALL_SIDE, SMALL_SIDE};
    else if (longer > LARGEST_KEPT_SIDE)
        *size = (lp_shape){lp_ceil_div(size->height * SMALL_SIDE, longer),
                           lp_ceil_div(size->width * SMALL_SIDE, longer)};
    return LP_OK;
}

static lp_status choose_shape(lp_context *ctx, job *j) {
    const lp_form *like = j->request->like;
    const lp_read_options *options = j->request->options;
    if (like) {
        const lp_shape shape = like->shape;
        if (shape.channels != 1 && shape.channels != 3)
            return LP_FAIL(ctx, LP_BAD_INPUT,
                           "%s: pictures cannot be compared with %s; `shape` says that a table's "
                           "rows are images",
                           j->data->source, shape.height ? "such images" : "the rows of a table");
        j->shape = lp_form_transposes(like, options, true)
                       ? (lp_shape){shape.width, shape.height, shape.channels}
                       : shape;
        return LP_OK;
    }
    j->shape = options->size;
    if (!j->shape.height)
        LP_TRY(choose_size(ctx, j, &j->shape));
    j->shape.channels = 1;
    j->may_add_colour = !options->grey;
    return LP_OK;
}

static lp_status read_one(lp_context *ctx, const job *j, size_t row, outcome *result) {
    const lp_shape shape = j->shape;
    const lp_form *like = j->request->like;
    /* A subject that is to be framed may be a small part of its picture. */
    const size_t zoom = OVERSAMPLING * (like && like->framing.extent > 0 ? OVERSAMPLING : 1);
    LP_SCRATCH(scratch);
    lp_image image;
    LP_TRY(decode(ctx, &scratch, j, row, zoom * lp_max(shape.height, shape.width), &image));
    result->resized = image.shape.height != shape.height || image.shape.width != shape.width;
    result->needs_colour = j->may_add_colour && image.shape.channels > shape.channels;
    if (shape.channels == 1)
        lp_image_make_grey(&image);

    const size_t columns = j->values.columns;
    uint8_t *bytes = (uint8_t *)j->values.buffer.data + row * columns;
    if (!like && !result->resized && image.shape.channels == shape.channels) {
        memcpy(bytes, image.pixels, columns);
        return LP_OK;
    }
    float *levels;
    LP_NEW(ctx, &scratch, levels, columns);
    const lp_window window = lp_whole_window(&image);
    LP_TRY(like ? lp_framing_apply(ctx, &like->framing, &image, shape, levels)
                : lp_resample(ctx, &image, &window, shape, levels));
    for (size_t i = 0; i < columns; i++)
        bytes[i] = lp_to_level(levels[i]);
    return LP_OK;
}

/* Reports the first picture that fails, whichever thread meets it. Stops early for colour. */
static lp_status read_slab(lp_context *ctx, const job *j, size_t first, size_t end,
                           bool *needs_colour) {
    size_t failed = end, resized = 0;
    lp_status status = LP_OK;
    bool colour = false;
#pragma omp parallel num_threads(ctx->threads) reduction(+ : resized) reduction(| : colour) if (end - first > 1)
    {
        lp_context inner = lp_context_inner(ctx, 0);
#pragma omp for schedule(dynamic, 4)
        for (size_t row = first; row < end; row++) {
            outcome result = {0};
            const lp_status own = colour ? LP_OK : read_one(&inner, j, row, &result);
            resized += result.resized;
            colour |= result.needs_colour;
            if (own != LP_OK) {
#pragma omp critical(lp_picture_failure)
                if (row < failed) {
                    failed = row;
                    status = lp_context_adopt(ctx, &inner, own);
                }
            }
        }
    }
    j->data->resized += resized;
    *needs_colour = colour;
    return colour ? LP_OK : status;
}

static lp_status read_all(lp_context *ctx, job *j, bool *needs_colour) {
    lp_data *data = j->data;
    const size_t rows = data->row_names.count;
    const double columns =
        (double)j->shape.height * (double)j->shape.width * (double)j->shape.channels;
    if (lp_values_check_size(ctx, data->source, (double)rows, columns) != LP_OK)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s; choose a smaller `size`", ctx->message);
    j->values.rows = rows;
    j->values.columns = (size_t)columns;
    LP_TRY(lp_buffer_reserve(ctx, &data->arena, &j->values.buffer, rows * j->values.columns));
    data->resized = 0;
    *needs_colour = false;
    for (size_t first = 0; first < rows && !*needs_colour; first += SLAB) {
        LP_TRY(lp_progress(ctx, "reading pictures", (double)first / (double)rows));
        LP_TRY(read_slab(ctx, j, first, lp_min(first + SLAB, rows), needs_colour));
    }
    return LP_OK;
}

/* Brings levels to the pool's range, such as 0 to 1, unless they were saved in it. */
static lp_status match_range(lp_context *ctx, const lp_framing *framing, lp_data *data) {
    const lp_matrix levels = data->values;
    const uint8_t *bytes = levels.values;
    const size_t count = levels.rows * levels.columns;
    size_t inside = 0;
    while (inside < count && (float)bytes[inside] <= framing->high)
        inside++;
    if (framing->low == 0 && inside == count && framing->high <= UINT8_MAX)
        return LP_OK;
    LP_TRY(lp_matrix_new(ctx, &data->arena, LP_FLOAT, levels.rows, levels.columns, &data->values));
    for (size_t at = 0; at < count; at++)
        ((float *)data->values.values)[at] =
            framing->low + (framing->high - framing->low) * (float)bytes[at] / UINT8_MAX;
    return LP_OK;
}

static lp_status run(lp_context *ctx, job j) {
    lp_data *data = j.data;
    const lp_form *like = j.request->like;
    LP_NEW(ctx, &data->arena, data->contents, data->row_names.count);
    LP_TRY(choose_shape(ctx, &j));
    bool needs_colour;
    LP_TRY(read_all(ctx, &j, &needs_colour));
    if (needs_colour) {
        j.shape.channels = 3;
        LP_TRY(read_all(ctx, &j, &needs_colour));
    }
    LP_TRY(lp_values_finish(ctx, data, &j.values));
    if (data->resized && !like && !j.request->options->size.height)
        lp_note(ctx, "%s: %zu of its pictures are brought to %zux%zu; `size` chooses another size",
                data->source, data->resized, j.shape.height, j.shape.width);
    if (like)
        LP_TRY(match_range(ctx, &like->framing, data));
    return lp_data_set_shape(ctx, data, j.shape);
}

lp_status lp_pictures_read(lp_context *ctx, const lp_request *request, lp_data *data) {
    return run(ctx, (job){request, data});
}

lp_status lp_read_picture(lp_context *ctx, lp_input *input, const lp_request *request,
                          lp_data *data) {
    const char *slash = strrchr(input->name, '/');
    if (!lp_is_utf8(slash ? slash : input->name))
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: its name is not UTF-8 text; rename it", input->name);
    LP_TRY(lp_texts_add(ctx, &data->arena, &data->row_names, slash ? slash + 1 : input->name));
    data->format = "pictures";
    return run(ctx, (job){request, data, input});
}
