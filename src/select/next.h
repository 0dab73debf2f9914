/* The questions that are worth most once there are answers. */
#pragma once

#include "select/select.h"

/* Whether the answers can guide this selection method: the default one, given two classes. */
bool lp_answers_guide(const lp_answers *answers, const lp_selector *method);

/* Lists the request's asked rows, and after them up to the wanted number of new ones. */
lp_status lp_choose_next(lp_context *ctx, lp_arena *arena, const lp_request *request,
                         const lp_answers *answers, lp_selection *selection);
