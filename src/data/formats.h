/* The readers, one a format. Each fills an empty data set from an input. */
#pragma once

#include "data/data.h"
#include "data/input.h"

typedef lp_status lp_reader(lp_context *ctx, lp_input *input, const lp_read_options *options,
                            lp_data *data);

bool lp_is_idx(const lp_input *input);
lp_reader lp_read_idx;        /* Values. */
lp_reader lp_read_idx_labels; /* Labels; sets `values.rows` to their number. */

lp_reader lp_read_table;
lp_reader lp_read_table_labels;

/* NULL in `*data` if no built-in data set has that name. */
lp_status lp_read_builtin(lp_context *ctx, const char *name, lp_data **data);
