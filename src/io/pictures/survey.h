/* What a sample of the pictures says of how all of them are to be read. A picture that cannot be
 * read has no say. */
#pragma once

#include "dataset/album.h"

/* Sets the album's range from the rows that are marked as deep, and leaves it if there are none. */
lp_status lp_survey_range(lp_context *ctx, lp_album *album, const bool *deep, size_t rows);
/* Sets its placing, and its range too if the sample has deep pictures; `frame` gets the height and
 * width that suit them. */
lp_status lp_survey_pool(lp_context *ctx, lp_album *album, size_t rows, lp_shape *frame);

/* Whether a failure to read one picture is the picture's own fault. */
static inline bool lp_is_bad_picture(lp_status status) {
    return status == LP_BAD_INPUT || status == LP_IO_ERROR;
}
