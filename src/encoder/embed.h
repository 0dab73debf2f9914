/* An encoder's vectors for rows of a data set: from the cache, or else computed and added to it. */
#pragma once

#include "encoder/encoder.h"
#include "encoder/subjects.h"

typedef struct lp_embedded {
    lp_matrix vectors;
    size_t computed; /* Rows that were neither in the cache nor like an earlier one. */
} lp_embedded;

/* For the rows that `rows` lists or counts; its matrix is not looked at. */
lp_status lp_embed(lp_context *ctx, lp_arena *arena, const lp_encoder *encoder,
                   const lp_subjects *subjects, const lp_rows *rows, lp_embedded *embedded);
