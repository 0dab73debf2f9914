/* What the options add to rows that have been read: embeddings, and edges. */
#pragma once

#include "dataset/form.h"

/* To a pool, with `like` NULL, or to new rows for a model of that form, which take no edges unless
 * it has nothing else. */
lp_status lp_attach_extras(lp_context *ctx, const lp_read_options *options, const lp_form *like,
                           lp_data *data);
