/* What an encoder is shown of each row of a data set: its picture, or its texts as one. */
#pragma once

#include "dataset/framing.h"
#include "encoder/config.h"

typedef struct lp_subjects {
    const lp_data *data;
    lp_medium medium;
    lp_shape shape;     /* Of a row's values. Pictures lose their colour if it has none. */
    size_t side;        /* That pictures are brought to, in patches. */
    lp_framing framing; /* Its range counts, for images that have no files. */
    lp_column **texts;
    size_t text_count;
} lp_subjects;

static inline lp_medium lp_medium_of(const lp_data *data) {
    return lp_data_is_images(data) ? LP_PICTURES : LP_SENTENCES;
}

/* Whether the data has anything that an encoder could be shown. */
bool lp_data_has_medium(const lp_data *data);

/* The data must have a medium. Leaves the side to the caller. */
lp_status lp_subjects_of(lp_context *ctx, lp_arena *arena, const lp_data *data,
                         lp_subjects *subjects);

/* Those of a table, which may have none. */
lp_status lp_subjects_of_texts(lp_context *ctx, lp_arena *arena, const lp_data *data,
                               lp_subjects *subjects);

/* The picture may come smaller than its file, with no side below `least`. */
lp_status lp_subject_picture(lp_context *ctx, lp_arena *arena, const lp_subjects *subjects,
                             size_t row, size_t least, lp_image *image);
lp_status lp_subject_text(lp_context *ctx, lp_arena *arena, const lp_subjects *subjects, size_t row,
                          const char **text);
/* The same for rows that show the same, in any data set; never 0. */
uint64_t lp_subject_key(const lp_subjects *subjects, size_t row);
