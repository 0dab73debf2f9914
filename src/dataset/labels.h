/* From the labels that a file spells to a data set's classes. */
#pragma once

#include "base/dictionary.h"
#include "dataset/data.h"

/* Gives each row the class of its cell, and says in a note which spellings were merged.
 * `failed_row` is the one that bad input is about. */
lp_status lp_labels_from_cells(lp_context *ctx, const lp_read_options *options,
                               const lp_dictionary *cells, lp_data *data, size_t *failed_row);

/* Makes the rows unlabelled whose label is NA or the like and, in a pool, -1. Says so. */
lp_status lp_labels_drop_gaps(lp_context *ctx, const lp_read_options *options, bool pool,
                              lp_data *data);
