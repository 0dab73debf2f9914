/* The reports of `cluster` and `classify`. */
#pragma once

#include "render/page.h"
#include "report/cluster_result.h"

/* One clustering in full, or a grid of several. */
lp_status lp_cluster_page(lp_context *ctx, FILE *stream, const lp_variant *variants, size_t count,
                          const lp_origin *origin);

typedef struct lp_classified {
    const char *method;
    const lp_prepared *prepared;
    const lp_model *model;
    lp_prediction pool, test; /* The first may be empty, and the second is without a test set. */
    lp_tally pool_tally, test_tally;
} lp_classified;

lp_status lp_classify_page(lp_context *ctx, FILE *stream, const lp_classified *result,
                           const lp_origin *origin);
