/* The files of a sweep. */
#pragma once

#include "report/json.h"
#include "report/sweep/tables.h"

/* Adds to `outputs` trials.csv, result.json, report.html, each of its plots as SVG, and each table
 * as Markdown and LaTeX. `argv` is the command that makes the sweep, NULL after the last. */
lp_status lp_sweep_report(lp_context *ctx, lp_outputs *outputs, const char *folder,
                          const lp_findings *findings, const json_t *result, char *const *argv);
