/* Doubtful answers as JSON. */
#pragma once

#include "pipeline/doubt.h"
#include "report/json.h"

/* A list of {row, label, suggested, doubt, strong}, or NULL if memory runs out. */
json_t *lp_doubts_json(const lp_doubts *doubts);
