/* From opened pictures to rows of values. */
#include "io/pictures/pictures.h"

#include "base/files/names.h"
#include "base/files/paths.h"
#include "dataset/values.h"
#include "image/resample.h"
#include "io/pictures/survey.h"

#include <string.h>
#include <xxhash.h>

enum {
    SLAB = 512,      /* Pictures between two reports of progress. */
    OVERSAMPLING = 4 /* JPEG's own shrinking is coarser than ours, so it stops this far short. */
};

/* What became of one picture. */
typedef struct outcome {
    const char *fault; /* NULL, or the message of why it cannot be read. */
    bool resized, needs_colour, clipped, more_pages;
} outcome;

typedef struct job {
    const lp_request *request;
    lp_data *data;
    lp_arena *scratch;
    lp_shape shape;
    bool may_add_colour;
    lp_values_builder values;
    outcome *outcomes;
    bool *deep;
} job;

static lp_status choose_shape(lp_context *ctx, job *j) {
    const lp_form *like = j->request->like;
    const lp_read_options *options = j->request->options;
    if (!like) {
        LP_TRY(lp_survey_pool(ctx, &j->data->album, j->data->values.rows, &j->shape));
        j->shape = options->size.height ? options->size : j->shape;
        j->shape.channels = 1;
        j->may_add_colour = !options->grey;
        return LP_OK;
    }
    const lp_shape shape = like->shape;
    if (shape.channels != 1 && shape.channels != 3)
        return LP_FAIL(ctx, LP_BAD_INPUT,
                       "%s: pictures cannot be compared with %s; `shape` says that a table's "
                       "rows are images",
                       j->data->source, shape.height ? "such images" : "the rows of a table");
    j->shape = lp_form_transposes(like, options, true)
                   ? (lp_shape){shape.width, shape.height, shape.channels}
                   : shape;
    j->data->album.treatment = like->treatment;
    return LP_OK;
}

/* A picture for a model is framed like the pool's, unless it is placed like them. */
static lp_status fill_row(lp_context *ctx, const job *j, lp_image *image, uint8_t *bytes) {
    const lp_form *like = j->request->like;
    const lp_placing *placing = &j->data->album.treatment.placing;
    const lp_shape part = lp_placed_shape(placing, image, j->shape);
    if (!like || placing->longest > 0 || memcmp(&part, &j->shape, sizeof part) != 0)
        return lp_place(ctx, placing, image, j->shape, bytes);
    LP_SCRATCH(scratch);
    float *levels;
    LP_NEW(ctx, &scratch, levels, j->values.columns);
    LP_TRY(lp_framing_apply(ctx, &like->framing, image, j->shape, levels));
    for (size_t i = 0; i < j->values.columns; i++)
        bytes[i] = lp_to_level(levels[i]);
    return LP_OK;
}

static lp_status read_one(lp_context *ctx, const job *j, size_t row) {
    const lp_shape shape = j->shape;
    const lp_form *like = j->request->like;
    const lp_album *album = &j->data->album;
    /* A subject that is to be framed may be a small part of its picture. */
    const size_t zoom = OVERSAMPLING * (like && like->framing.extent > 0 ? OVERSAMPLING : 1);
    const lp_image_options options =
        lp_treatment_options(&album->treatment, zoom * lp_max(shape.height, shape.width));
    LP_SCRATCH(scratch);
    LP_INPUT(input);
    lp_image image;
    LP_TRY(lp_album_file(ctx, album, row, &input));
    LP_TRY(lp_image_decode(ctx, &scratch, &input, &options, &image));
    j->data->contents[row] = XXH3_64bits(input.head, input.head_size);
    album->pictures[row].size = image.full_size;
    j->deep[row] = image.deep;
    j->outcomes[row] =
        (outcome){.resized = image.shape.height != shape.height || image.shape.width != shape.width,
                  .needs_colour = j->may_add_colour && image.shape.channels > shape.channels,
                  .clipped = image.clipped,
                  .more_pages = image.more_pages};
    if (shape.channels == 1)
        lp_image_make_grey(&image);
    return fill_row(ctx, j, &image, (uint8_t *)j->values.buffer.data + row * j->values.columns);
}

/* Stops early for colour. */
static lp_status read_slab(lp_context *ctx, const job *j, size_t first, size_t end,
                           bool *needs_colour) {
    lp_status status = LP_OK;
    bool colour = false;
#pragma omp parallel num_threads(ctx->threads) reduction(| : colour) if (end - first > 1)
    {
        lp_context inner = lp_context_inner(ctx, 0);
#pragma omp for schedule(dynamic, 4)
        for (size_t row = first; row < end; row++) {
            outcome *result = &j->outcomes[row];
            lp_status own = colour || result->fault ? LP_OK : read_one(&inner, j, row);
            colour |= own == LP_OK && result->needs_colour;
            if (own == LP_OK)
                continue;
#pragma omp critical(lp_picture_failure)
            {
                if (lp_is_bad_picture(own))
                    own = lp_copy_text(&inner, j->scratch, inner.message, &result->fault);
                if (own != LP_OK)
                    status = lp_context_adopt(ctx, &inner, own);
            }
        }
    }
    *needs_colour = colour;
    return status;
}

/* Starts again in colour at the first picture that has some. */
static lp_status read_all(lp_context *ctx, job *j) {
    lp_data *data = j->data;
    const size_t rows = data->values.rows;
    const double columns =
        (double)j->shape.height * (double)j->shape.width * (double)j->shape.channels;
    if (lp_values_check_size(ctx, data->source, (double)rows, columns) != LP_OK)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s; choose a smaller `size`", ctx->message);
    j->values.columns = (size_t)columns;
    LP_TRY(lp_buffer_reserve(ctx, &data->arena, &j->values.buffer, rows * j->values.columns));
    bool needs_colour = false;
    for (size_t first = 0; first < rows && !needs_colour; first += SLAB) {
        LP_TRY(lp_progress(ctx, "reading pictures", (double)first / (double)rows));
        LP_TRY(read_slab(ctx, j, first, lp_min(first + SLAB, rows), &needs_colour));
    }
    if (!needs_colour)
        return LP_OK;
    j->shape.channels = 3;
    for (size_t row = 0; row < rows; row++)
        j->outcomes[row].needs_colour = false;
    return read_all(ctx, j);
}

/* Deep pictures that the sample missed, or that a model's pool did not have, give the range now. */
static lp_status read_in_range(lp_context *ctx, job *j) {
    lp_data *data = j->data;
    const lp_treatment *treatment = &data->album.treatment;
    LP_TRY(read_all(ctx, j));
    const bool inherited = j->request->like && lp_range_is_set(treatment->range);
    if (!lp_range_is_set(treatment->range) && !treatment->as_stored) {
        LP_TRY(lp_survey_range(ctx, &data->album, j->deep, data->values.rows));
        if (lp_range_is_set(treatment->range))
            LP_TRY(read_all(ctx, j));
    }
    if (lp_range_is_set(treatment->range) && !inherited)
        lp_note(ctx, "%s: in pictures of more than 8 bits, %g is taken as black and %g as white",
                data->source, treatment->range.low, treatment->range.high);
    return LP_OK;
}

static lp_status list_faults(lp_context *ctx, const job *j) {
    lp_data *data = j->data;
    lp_album *album = &data->album;
    const size_t rows = data->values.rows;
    const char *first = NULL;
    for (size_t row = 0; row < rows; row++) {
        const char *fault = j->outcomes[row].fault, *path = album->pictures[row].path;
        if (!fault)
            continue;
        first = first ? first : fault;
        const size_t length = strlen(path);
        const bool named = strncmp(fault, path, length) == 0 && fault[length] == ':';
        LP_TRY(lp_texts_add(ctx, &data->arena, &album->skipped, data->row_names.at[row]));
        LP_TRY(lp_spell_name(ctx, j->scratch, named ? fault + length + 2 : fault, &fault));
        LP_TRY(lp_texts_add(ctx, &data->arena, &album->causes, fault));
    }
    if (first && rows == 1)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s", first);
    if (2 * album->skipped.count > rows)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: %zu of its %zu pictures cannot be read, such as %s",
                       data->source, album->skipped.count, rows, first);
    if (first)
        lp_note(ctx, "%s: %zu of its pictures cannot be read, and are skipped: %s (%s%s)",
                data->source, album->skipped.count, lp_list_names(&album->skipped).text,
                album->skipped.count > 1 ? "the first: " : "", album->causes.at[0]);
    return LP_OK;
}

static lp_status drop_faulty_rows(lp_context *ctx, job *j) {
    lp_data *data = j->data;
    const size_t columns = j->values.columns;
    uint8_t *bytes = j->values.buffer.data;
    size_t kept = 0;
    for (size_t row = 0; row < data->values.rows; row++) {
        if (j->outcomes[row].fault)
            continue;
        memmove(bytes + kept * columns, bytes + row * columns, columns);
        data->row_names.at[kept] = data->row_names.at[row];
        data->album.pictures[kept] = data->album.pictures[row];
        data->contents[kept] = data->contents[row];
        if (data->labels)
            data->labels[kept] = data->labels[row];
        j->outcomes[kept++] = j->outcomes[row];
    }
    data->values.rows = data->row_names.count = kept;
    data->row_names.list.size = kept * sizeof *data->row_names.at;
    const lp_texts names = data->classes.names;
    return data->labels ? lp_data_rename_classes(ctx, data, &names) : LP_OK;
}

/* Counts the resized pictures, and says what was lost. */
static lp_status report(lp_context *ctx, const job *j) {
    lp_data *data = j->data;
    lp_texts clipped = {0}, paged = {0};
    for (size_t row = 0; row < data->values.rows; row++) {
        data->resized += j->outcomes[row].resized;
        if (j->outcomes[row].clipped)
            LP_TRY(lp_texts_add(ctx, j->scratch, &clipped, data->row_names.at[row]));
        if (j->outcomes[row].more_pages)
            LP_TRY(lp_texts_add(ctx, j->scratch, &paged, data->row_names.at[row]));
    }
    if (clipped.count)
        lp_note(ctx, "%s: what is darker or brighter than the pool's range is cut off in %s",
                data->source, lp_list_names(&clipped).text);
    if (paged.count)
        lp_note(ctx, "%s: only the first page or frame, and up to three channels, are read of %s",
                data->source, lp_list_names(&paged).text);
    const lp_placing *placing = &data->album.treatment.placing;
    if (data->resized && !j->request->like && !j->request->options->size.height)
        lp_note(ctx,
                "%s: %zu of its pictures are brought to %zux%zu%s; `size` chooses another size",
                data->source, data->resized, j->shape.height, j->shape.width,
                placing->longest > 0       ? ", as crops whose shape and size count"
                : placing->keeps_shape > 0 ? ", each in its own shape"
                                           : "");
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

lp_status lp_pictures_decode(lp_context *ctx, const lp_request *request, lp_data *data) {
    if (!data->album.pictures || data->values.values)
        return LP_OK;
    LP_SCRATCH(scratch);
    job j = {.request = request, .data = data, .scratch = &scratch};
    LP_NEW(ctx, &scratch, j.outcomes, data->values.rows);
    LP_NEW(ctx, &scratch, j.deep, data->values.rows);
    LP_NEW(ctx, &data->arena, data->contents, data->values.rows);
    LP_TRY(choose_shape(ctx, &j));
    LP_TRY(read_in_range(ctx, &j));
    LP_TRY(list_faults(ctx, &j));
    if (data->album.skipped.count)
        LP_TRY(drop_faulty_rows(ctx, &j));
    LP_TRY(report(ctx, &j));
    j.values.rows = data->values.rows;
    LP_TRY(lp_values_finish(ctx, data, &j.values));
    if (request->like)
        LP_TRY(match_range(ctx, &request->like->framing, data));
    return lp_data_set_shape(ctx, data, j.shape);
}
