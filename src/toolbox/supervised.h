/* Classifiers that are trained on every label. */
#pragma once

#include "toolbox/clustering.h"

extern const lp_setting lp_classify_settings[]; /* Describes lp_classify_options. */

/* lp_classify on a preparation. */
lp_status lp_classify_prepared(lp_context *ctx, const lp_prepared *prepared,
                               const lp_classify_options *options, lp_model **model);

/* A model's predictions for the rows of `data`, given their features, and how many are right. Of
 * more than `most` rows it takes a sample, and leaves `prediction` empty. */
lp_status lp_model_judge(lp_context *ctx, lp_arena *arena, const lp_model *model,
                         const lp_data *data, const lp_matrix *features, size_t most,
                         lp_prediction *prediction, lp_tally *tally);
