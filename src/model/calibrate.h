/* How many labels are wrong, for a propagation that cannot judge itself by held-out answers. */
#pragma once

#include "graph/graph.h"

/* The share among `others`, which have no answer, judged by how the answers lie in their matrix.
 * `graph` is the one that `labels` were propagated on, or NULL. */
lp_status lp_error_from_spacing(lp_context *ctx, const lp_rows *others, const int32_t *answer_of,
                                const lp_graph *graph, const int32_t *labels, double *error);
