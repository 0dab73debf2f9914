/* Questions that are each typical of many unsure or distant rows. */
#pragma once

#include "select/select.h"

/* Appends them until the selection has the wanted number, or no row has a need. The nearer
 * `earliness` is to 1, the less it counts which rows are unsure. */
lp_status lp_cover_unsure(lp_context *ctx, const lp_query *query, float earliness,
                          lp_selection *selection);
