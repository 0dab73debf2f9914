/* Tables in memory. They take a CSV file's way from the layout on, so that both are judged alike,
 * but their numbers are spelled out only where a file's would have been kept as text. */
#pragma once

#include "base/dictionary.h"
#include "io/formats.h"

#include <labelprop/frame.h>

/* Fills an empty data set from a frame that has series. */
lp_status lp_read_series(lp_context *ctx, const lp_frame *frame, const lp_request *request,
                         lp_data *data);
/* Adds the first `rows` cells. The spellings go to the data's arena. */
lp_status lp_series_cells(lp_context *ctx, lp_arena *scratch, const lp_frame_column *series,
                          size_t rows, lp_data *data, lp_dictionary *cells);
