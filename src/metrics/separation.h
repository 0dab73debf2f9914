/* How tight clusters are, and how far apart. */
#pragma once

#include "base/groups.h"
#include "base/matrix.h"

#include <labelprop/toolbox.h>

/* lp_score_separation, for any matrix. */
lp_status lp_separation_of(lp_context *ctx, const lp_matrix *x, const int32_t *found,
                           bool every_pair, lp_separation *separation);

/* The scores that need every pair (silhouette.c). The last group is the noise, and any may be
 * empty. */
lp_status lp_score_pairs(lp_context *ctx, const lp_matrix *x, const lp_groups *groups,
                         lp_separation *separation);
