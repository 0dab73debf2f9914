/* The report of a sweep. */
#pragma once

#include "report/sweep_tables.h"

/* Adds to `outputs` report.html, each of its plots as SVG, and each table as Markdown and LaTeX.
 * `argv` is the command that makes the sweep, NULL after the last. */
lp_status lp_sweep_report(lp_context *ctx, lp_outputs *outputs, const char *folder,
                          const lp_costs *costs, const lp_sweep_tables *tables, char *const *argv);
