/* Uncertainty sampling (Lewis and Gale, 1994): the rows that the current result is least sure of.
 */
#pragma once

#include "select/select.h"

typedef float lp_sureness(const float *probabilities, size_t classes);

/* Appends the wanted number of rows without a question, the least sure first. */
lp_status lp_take_least_sure(lp_context *ctx, const lp_query *query, lp_sureness *sureness,
                             lp_selection *selection);
