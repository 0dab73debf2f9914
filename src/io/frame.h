/* From rows in memory to a data set, as read.c goes from a file. */
#pragma once

#include "dataset/form.h"

#include <labelprop/frame.h>

/* lp_data_read_like, for a frame. */
lp_status lp_frame_read_like(lp_context *ctx, const lp_frame *frame, const lp_read_options *options,
                             const lp_form *like, lp_data **data);
