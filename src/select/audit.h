/* The audit: uniformly random rows, whose answers estimate the accuracy and never train. */
#pragma once

#include "answers/answers.h"

/* Appends up to `count` open questions, about rows that `answers` does not hold. */
lp_status lp_select_audit(lp_context *ctx, const lp_data *data, size_t count, lp_answers *answers);
