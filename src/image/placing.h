/* How pictures of several sizes come into one frame.
 *
 * A photograph's size and shape tell of the camera, so it is stretched to fill the frame. Those of
 * a crop, such as a cell or a seed, tell of its subject, so it lies in the middle in its own shape,
 * and a small one lies there smaller. */
#pragma once

#include "image/pixels.h"

enum { LP_PLACING_SAMPLE = 101, LP_CORNERS = 4 };

/* Model files hold these floats in this order. All zero stretches. */
typedef struct lp_placing {
    float keeps_shape; /* 1 or 0. */
    float longest;     /* The side from which a picture spans the frame; 0 if all do. */
    float ground[3];   /* The colour around it. */
} lp_placing;

/* What is known of a pool, from up to LP_PLACING_SAMPLE of its pictures. All zero is empty. */
typedef struct lp_survey {
    size_t count, corner_count;
    lp_shape sizes[LP_PLACING_SAMPLE];
    float corners[3][LP_CORNERS * LP_PLACING_SAMPLE];
} lp_survey;

/* Only if the sizes differ are the corners of some pictures needed. */
bool lp_survey_is_mixed(const lp_survey *survey);
void lp_survey_add_corners(lp_survey *survey, const lp_image *image);
/* The placing, and the height and width that suit the pictures. */
lp_placing lp_choose_placing(lp_survey *survey, lp_shape *frame);

/* The part of the frame that the picture is to cover. */
lp_shape lp_placed_shape(const lp_placing *placing, const lp_image *image, lp_shape frame);
lp_status lp_place(lp_context *ctx, const lp_placing *placing, const lp_image *image,
                   lp_shape frame, uint8_t *levels);
