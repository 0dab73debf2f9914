/* How far annotators agree, as JSON. */
#pragma once

#include "answers/answers.h"
#include "report/json.h"

/* {kappa, shared, disputed: [row], votes: for each of those rows [{annotator, label}]} */
lp_status lp_agreement_json(lp_context *ctx, const lp_data *data, const lp_answers *lines,
                            json_t **json);
