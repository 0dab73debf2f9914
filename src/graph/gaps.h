/* Thin shapes may lie so close that ten neighbours reach across the clear gap between them. */
#pragma once

#include "neighbours/nearest.h"

/* Strikes off the neighbours that lie across such a gap: in another large piece, and much farther
 * away than any row of either piece is from its own nearest. The rule is that of Felzenszwalb and
 * Huttenlocher (2004). */
lp_status lp_cut_at_gaps(lp_context *ctx, lp_neighbours *neighbours);
