/* The sections of a report that judge predictions by true labels. */
#pragma once

#include "metrics/confusion.h"
#include "render/page.h"

/* The confusion matrix; precision, recall and F1 by class; and the most confident mistakes. Every
 * row has a predicted class. */
lp_status lp_page_scores(lp_context *ctx, FILE *stream, const lp_confusion *confusion);

/* Finds up to `most` of the positions with the largest scores, largest first, and gives their
 * number. A NaN is never among them. */
size_t lp_rank_top(const float *scores, size_t count, size_t most, size_t *top);
