/* Doubtful answers as JSON. */
#pragma once

#include "report/json.h"
#include "select/doubt.h"

/* A list of {row, label, suggested, doubt, strong}, or NULL if memory runs out. */
json_t *lp_doubts_json(const lp_doubts *doubts);
