/* The sections of a report that judge predictions by true labels. */
#pragma once

#include "render/page.h"

/* The confusion matrix; precision, recall and F1 by class; and the most confident mistakes. They
 * count the labelled rows of `data`. `prediction` numbers its classes as `classes` does. */
lp_status lp_page_scores(lp_context *ctx, FILE *stream, const lp_data *data,
                         const lp_classes *classes, lp_prediction prediction);

/* Finds up to `most` of the positions with the largest scores, largest first, and gives their
 * number. A NaN is never among them. */
size_t lp_rank_top(const float *scores, size_t count, size_t most, size_t *top);
