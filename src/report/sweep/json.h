/* A sweep's figures as JSON. */
#pragma once

#include "experiment/sweep/ranks.h"
#include "report/json.h"

/* NULL if memory runs out. */
json_t *lp_sweep_json(const lp_findings *findings);
