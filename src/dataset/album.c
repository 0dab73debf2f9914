#include "dataset/album.h"

#include "image/resample.h"

#include <string.h>

lp_status lp_album_file(lp_context *ctx, const lp_album *album, size_t row, lp_input *input) {
    const lp_picture *picture = &album->pictures[row];
    if (album->archive)
        return lp_archive_input(ctx, album->archive, picture->member, picture->path, SIZE_MAX,
                                input);
    if (album->only.data)
        *input = lp_input_memory(picture->path, album->only.data, album->only.size);
    else
        LP_TRY(lp_input_open(ctx, picture->path, input));
    return lp_input_peek(ctx, input, SIZE_MAX);
}

lp_status lp_album_image(lp_context *ctx, lp_arena *arena, const lp_album *album, size_t row,
                         size_t least, lp_image *image) {
    LP_INPUT(input);
    LP_TRY(lp_album_file(ctx, album, row, &input));
    const lp_image_options options = lp_treatment_options(&album->treatment, least);
    return lp_image_decode(ctx, arena, &input, &options, image);
}

lp_status lp_album_fit(lp_context *ctx, lp_arena *arena, const lp_album *album, size_t row,
                       size_t side, lp_image *small) {
    LP_SCRATCH(scratch);
    lp_image image;
    LP_TRY(lp_album_image(ctx, &scratch, album, row, side, &image));
    const lp_shape own = image.shape;
    const size_t longer = lp_max(lp_max(own.height, own.width), side);
    *small = (lp_image){.shape = {lp_ceil_div(own.height * side, longer),
                                  lp_ceil_div(own.width * side, longer), own.channels}};
    LP_NEW_GRID(ctx, arena, small->pixels, small->shape.height, small->shape.width * own.channels);
    return lp_resize(ctx, &image, small->shape, small->pixels);
}

lp_status lp_album_show(lp_context *ctx, const lp_album *album, size_t row, size_t side,
                        FILE *stream) {
    enum { MOST_EXCESS = 8 }; /* A browser shrinks a picture by so much sooner than we recode it. */
    LP_SCRATCH(scratch);
    LP_INPUT(input);
    lp_image image;
    LP_TRY(lp_album_file(ctx, album, row, &input));
    LP_TRY(
        lp_image_decode(ctx, &scratch, &input, &(lp_image_options){.header_only = true}, &image));
    const lp_shape size = album->pictures[row].size;
    if (image.suits_browsers && lp_max(size.height, size.width) <= MOST_EXCESS * side) {
        fwrite(input.head, 1, input.head_size, stream);
        return LP_OK;
    }
    lp_buffer png;
    LP_TRY(lp_album_fit(ctx, &scratch, album, row, side, &image));
    LP_TRY(lp_image_encode(ctx, &scratch, &image, &png));
    fwrite(png.data, 1, png.size, stream);
    return LP_OK;
}

lp_status lp_album_subset(lp_context *ctx, lp_arena *arena, const lp_album *album,
                          const int32_t *rows, size_t count, lp_album *subset) {
    *subset =
        (lp_album){.archive = lp_archive_share(album->archive), .treatment = album->treatment};
    if (!album->pictures)
        return LP_OK;
    if (album->only.data)
        LP_TRY(lp_buffer_append(ctx, arena, &subset->only, album->only.data, album->only.size));
    LP_NEW(ctx, arena, subset->pictures, count);
    lp_texts paths = {0};
    for (size_t i = 0; i < count; i++) {
        subset->pictures[i] = album->pictures[rows ? (size_t)rows[i] : i];
        LP_TRY(lp_texts_add(ctx, arena, &paths, subset->pictures[i].path));
        subset->pictures[i].path = paths.at[i];
    }
    return LP_OK;
}

void lp_album_close(lp_album *album) {
    lp_archive_free(LP_TAKE(album->archive));
}

typedef struct saved {
    lp_range range;
    lp_placing placing;
} saved;

enum { SAVED_FLOATS = sizeof(saved) / sizeof(float) };

lp_status lp_treatment_save(lp_context *ctx, const lp_treatment *treatment, lp_store *store) {
    saved floats = {treatment->range, treatment->placing};
    return lp_store_put(ctx, store, "pictures", &(lp_matrix){LP_FLOAT, 1, SAVED_FLOATS, &floats});
}

lp_status lp_treatment_load(lp_context *ctx, const lp_store *store, lp_treatment *treatment) {
    *treatment = (lp_treatment){.as_stored = !lp_store_find(store, "pictures")};
    if (treatment->as_stored)
        return LP_OK;
    const float *values;
    saved floats;
    LP_TRY(lp_store_get_floats(ctx, store, "pictures", SAVED_FLOATS, &values));
    memcpy(&floats, values, sizeof floats);
    *treatment = (lp_treatment){.range = floats.range, .placing = floats.placing};
    return LP_OK;
}
