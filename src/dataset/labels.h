/* From the labels that a file spells to a data set's classes. */
#pragma once

#include "dataset/data.h"

/* Fills `classes` with the class of each spelling, and says in a note which were merged. `failed`
 * is the spelling that a failure is about. */
lp_status lp_labels_from_spellings(lp_context *ctx, const lp_read_options *options,
                                   const lp_texts *spellings, lp_data *data, int32_t *classes,
                                   size_t *failed);

/* Makes the rows unlabelled whose label is NA or the like and, in a pool, -1. Says so. */
lp_status lp_labels_drop_gaps(lp_context *ctx, const lp_read_options *options, bool pool,
                              lp_data *data);
