/* Classifiers that are trained on every label. */
#pragma once

#include "toolbox/clustering.h"
#include "toolbox/pool_map.h"

extern const lp_setting lp_classify_settings[]; /* Describes lp_classify_options. */

/* lp_classify on a preparation. */
lp_status lp_classify_prepared(lp_context *ctx, const lp_prepared *prepared,
                               const lp_classify_options *options, lp_model **model);

/* A classifier, and how it does. */
typedef struct lp_classified {
    const char *method;
    const lp_prepared *prepared;
    const lp_model *model;
    lp_confusion pool, test; /* The second is all zero without a labelled test set. */
    bool sampled;            /* Only some of the pool's rows were judged. */
    lp_pool_map map;
    const int32_t *drawn; /* For each pool row on the map, its predicted class. */
} lp_classified;

/* Given the first three fields, judges up to `most` rows of the pool, and the test set. */
lp_status lp_classified_judge(lp_context *ctx, lp_arena *arena, size_t most, lp_classified *result);
/* After that, fills the last two. */
lp_status lp_classified_map(lp_context *ctx, lp_arena *arena, lp_classified *result);
