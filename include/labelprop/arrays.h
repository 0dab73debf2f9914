#pragma once
#include <labelprop/labelprop.h>
#pragma GCC visibility push(default)
/* An answer for each row whose number is not negative; its label is that number as text. */
lp_status lp_answers_from_numbers(lp_context *ctx, const int32_t *numbers, size_t rows,
                                  lp_answers **answers);
/* The same for all pool rows at once, in arrays that live as long as the fit. */
lp_prediction lp_fit_prediction(const lp_fit *fit);
const lp_source *lp_fit_sources(const lp_fit *fit);
#pragma GCC visibility pop
