/* The reports of `cluster` and `classify`. */
#pragma once

#include "render/page.h"
#include "toolbox/comparison.h"
#include "toolbox/supervised.h"

/* One clustering in full, or a grid of several. The comparison has been mapped. */
lp_status lp_cluster_page(lp_context *ctx, FILE *stream, const lp_comparison *comparison,
                          const lp_origin *origin);
lp_status lp_classify_page(lp_context *ctx, FILE *stream, const lp_classified *result,
                           const lp_origin *origin);
