#include "encoder/subjects.h"

#include "base/lookup.h"
#include "dataset/columns.h"
#include "image/resample.h"

#include <string.h>
#include <xxhash.h>

bool lp_data_has_medium(const lp_data *data) {
    return lp_data_is_images(data) ? data->shape.channels == 1 || data->shape.channels == 3
                                   : lp_count_texts(data->columns, data->column_count) > 0;
}

lp_status lp_subjects_of(lp_context *ctx, lp_arena *arena, const lp_data *data,
                         lp_subjects *subjects) {
    if (!lp_data_is_images(data))
        return lp_subjects_of_texts(ctx, arena, data, subjects);
    *subjects = (lp_subjects){
        .data = data, .medium = LP_PICTURES, .shape = data->shape, .framing.high = LP_WHITE};
    return data->album.pictures ? LP_OK : lp_framing_learn(ctx, data, &subjects->framing);
}

lp_status lp_subjects_of_texts(lp_context *ctx, lp_arena *arena, const lp_data *data,
                               lp_subjects *subjects) {
    *subjects = (lp_subjects){.data = data, .medium = LP_SENTENCES};
    LP_NEW(ctx, arena, subjects->texts, data->column_count);
    for (size_t k = 0; k < data->column_count; k++)
        if (lp_column_is_text(&data->columns[k]))
            subjects->texts[subjects->text_count++] = &data->columns[k];
    return LP_OK;
}

lp_status lp_subject_picture(lp_context *ctx, lp_arena *arena, const lp_subjects *subjects,
                             size_t row, size_t least, lp_image *image) {
    const lp_data *data = subjects->data;
    if (data->album.pictures) {
        LP_TRY(lp_album_image(ctx, arena, &data->album, row, least, image));
        if (subjects->shape.channels == 1)
            lp_image_make_grey(image);
        return LP_OK;
    }
    *image = (lp_image){.shape = subjects->shape};
    LP_NEW(ctx, arena, image->pixels, data->values.columns);
    lp_framing_levels(&subjects->framing, data, row, image->pixels);
    return LP_OK;
}

lp_status lp_subject_text(lp_context *ctx, lp_arena *arena, const lp_subjects *subjects, size_t row,
                          const char **text) {
    *text = subjects->texts[0]->cells[row];
    for (size_t k = 1; k < subjects->text_count; k++)
        LP_TRY(lp_format(ctx, arena, text, "%s %s", *text, subjects->texts[k]->cells[row]));
    return LP_OK;
}

uint64_t lp_subject_key(const lp_subjects *subjects, size_t row) {
    const lp_data *data = subjects->data;
    uint64_t key = 0;
    for (size_t k = 0; k < subjects->text_count; k++)
        key = lp_key_of_pair(key, lp_key_of_text(subjects->texts[k]->cells[row]));
    if (subjects->medium == LP_SENTENCES)
        return key;
    const lp_treatment *treatment = &data->album.treatment;
    const bool file = data->album.pictures;
    const double reading[] = {(double)subjects->shape.channels,
                              file ? 0 : (double)subjects->shape.width,
                              file ? treatment->range.low : subjects->framing.low,
                              file ? treatment->range.high : subjects->framing.high};
    key = file ? data->contents[row]
               : XXH3_64bits(lp_row(&data->values, row), lp_row_size(&data->values));
    return lp_key_of_pair(key, XXH3_64bits(reading, sizeof reading));
}
