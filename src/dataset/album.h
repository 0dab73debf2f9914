/* The files behind a data set's pictures, in a folder or a zip archive. A row's values are a small
 * copy; whoever needs more pixels gets them here, from any number of threads at once. */
#pragma once

#include "base/files/archive.h"
#include "base/store.h"
#include "image/image.h"
#include "image/placing.h"

typedef struct lp_picture {
    const char *path; /* As the system spells it; below the archive's own, for a member. */
    size_t member;    /* Its number in the archive. */
    lp_shape size;    /* Its own height and width, upright. */
} lp_picture;

/* What was decided for all of a pool's pictures, and so for those that a model of it is given. */
typedef struct lp_treatment {
    lp_range range; /* Empty if no picture is deep. */
    lp_placing placing;
    bool as_stored; /* As in lp_image_options. */
} lp_treatment;

static inline lp_image_options lp_treatment_options(const lp_treatment *treatment, size_t least) {
    return (lp_image_options){
        .least = least, .range = treatment->range, .as_stored = treatment->as_stored};
}

/* All zero is empty. */
typedef struct lp_album {
    lp_picture *pictures; /* One for each row. */
    lp_archive *archive;  /* NULL unless they are its members. */
    lp_buffer only;       /* The file of a picture that was given alone, perhaps through a pipe. */
    lp_treatment treatment;
    lp_texts skipped, causes; /* The names of pictures that could not be read, and why. */
} lp_album;

/* Opens a row's file, with all its bytes in the input's head. */
lp_status lp_album_file(lp_context *ctx, const lp_album *album, size_t row, lp_input *input);
/* A row's picture in its own shape, read as the pool was. It may come smaller than its file, with
 * no side below `least`; 0 asks for all of it. */
lp_status lp_album_image(lp_context *ctx, lp_arena *arena, const lp_album *album, size_t row,
                         size_t least, lp_image *image);
/* The same, shrunk until no side is longer than `side`. */
lp_status lp_album_fit(lp_context *ctx, lp_arena *arena, const lp_album *album, size_t row,
                       size_t side, lp_image *small);
/* Writes it for a browser to show at up to that size: its own file where that will do. */
lp_status lp_album_show(lp_context *ctx, const lp_album *album, size_t row, size_t side,
                        FILE *stream);

/* The album of some rows, or with NULL of the first. It lies in `arena`, but is to be closed too.
 */
lp_status lp_album_subset(lp_context *ctx, lp_arena *arena, const lp_album *album,
                          const int32_t *rows, size_t count, lp_album *subset);
void lp_album_close(lp_album *album);

lp_status lp_treatment_save(lp_context *ctx, const lp_treatment *treatment, lp_store *store);
lp_status lp_treatment_load(lp_context *ctx, const lp_store *store, lp_treatment *treatment);
