/* The section of a run's report that maps its pool. */
#pragma once

#include "experiment/run.h"

/* In the colours of the given labels, and beside that of the true ones if they are known. */
lp_status lp_page_pool_map(lp_context *ctx, FILE *stream, const lp_prepared *prepared,
                           const lp_run *run);
