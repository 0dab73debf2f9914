/* Doubtful answers as JSON. */
#pragma once

#include "report/json.h"
#include "select/doubt.h"

/* The first `count`, as a list of {row, label, suggested, doubt, strong}, or NULL if memory runs
 * out. */
json_t *lp_doubts_json(const lp_doubts *doubts, size_t count);
