#include "io/pictures/survey.h"

enum { RANGE_SAMPLE = 200, CORNER_SAMPLE = 25, CORNER_SIDE = 32 };

static lp_status forgive(lp_status status) {
    return lp_is_bad_picture(status) ? LP_OK : status;
}

static lp_status find_extremes(lp_context *ctx, const lp_album *album, size_t row,
                               lp_extremes *extremes) {
    LP_INPUT(input);
    LP_TRY(lp_album_file(ctx, album, row, &input));
    return lp_image_extremes(ctx, &input, extremes);
}

lp_status lp_survey_range(lp_context *ctx, lp_album *album, const bool *deep, size_t rows) {
    LP_SCRATCH(scratch);
    size_t *marked, count = 0, kept = 0;
    LP_NEW(ctx, &scratch, marked, rows);
    for (size_t row = 0; row < rows; row++)
        if (deep[row])
            marked[count++] = row;
    const size_t sampled = lp_min(count, RANGE_SAMPLE);
    lp_extremes found[RANGE_SAMPLE];
    lp_status statuses[RANGE_SAMPLE];
#pragma omp parallel for num_threads(ctx->threads) schedule(dynamic) if (sampled > 1)
    for (size_t i = 0; i < sampled; i++) {
        lp_context inner = lp_context_inner(ctx, 0);
        statuses[i] = find_extremes(&inner, album, marked[i * count / sampled], &found[i]);
    }
    for (size_t i = 0; i < sampled; i++) {
        if (statuses[i] == LP_NO_MEMORY)
            return LP_FAIL(ctx, LP_NO_MEMORY, "out of memory");
        if (statuses[i] == LP_OK)
            found[kept++] = found[i];
    }
    return kept ? lp_choose_range(ctx, found, kept, &album->treatment.range) : LP_OK;
}

static lp_status add_size(lp_context *ctx, const lp_album *album, size_t row, lp_survey *survey,
                          bool *deep) {
    LP_SCRATCH(scratch);
    LP_INPUT(input);
    lp_image image;
    LP_TRY(lp_album_file(ctx, album, row, &input));
    LP_TRY(
        lp_image_decode(ctx, &scratch, &input, &(lp_image_options){.header_only = true}, &image));
    survey->sizes[survey->count++] = image.full_size;
    *deep = image.deep;
    return LP_OK;
}

static lp_status add_corners(lp_context *ctx, const lp_album *album, size_t row,
                             lp_survey *survey) {
    LP_SCRATCH(scratch);
    lp_image image;
    LP_TRY(lp_album_image(ctx, &scratch, album, row, CORNER_SIDE, &image));
    lp_survey_add_corners(survey, &image);
    return LP_OK;
}

lp_status lp_survey_pool(lp_context *ctx, lp_album *album, size_t rows, lp_shape *frame) {
    LP_SCRATCH(scratch);
    lp_survey survey = {0};
    bool *deep;
    LP_NEW(ctx, &scratch, deep, rows);
    size_t count = lp_min(rows, LP_PLACING_SAMPLE);
    for (size_t i = 0; i < count; i++)
        LP_TRY(forgive(add_size(ctx, album, i * rows / count, &survey, &deep[i * rows / count])));
    LP_TRY(lp_survey_range(ctx, album, deep, rows));
    count = lp_survey_is_mixed(&survey) ? lp_min(rows, CORNER_SAMPLE) : 0;
    for (size_t i = 0; i < count; i++)
        LP_TRY(forgive(add_corners(ctx, album, i * rows / count, &survey)));
    album->treatment.placing = lp_choose_placing(&survey, frame);
    return LP_OK;
}
