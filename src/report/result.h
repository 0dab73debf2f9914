/* A run as JSON. */
#pragma once

#include "base/settings.h"
#include "experiment/run.h"
#include "report/json.h"

/* These return NULL if memory runs out. */

/* The fields that a table of settings describes, by their names. */
json_t *lp_settings_json(const lp_setting *settings, const void *target);
/* The rows of the questions that train, from question `first` on. */
json_t *lp_rows_json(const lp_answers *answers, size_t first);
json_t *lp_audit_json(const lp_audit *audit);
/* All but the seconds, which only the caller knows in full. */
json_t *lp_run_json(const lp_run *run, uint32_t seed);
