/* The report of a run. */
#pragma once

#include "experiment/run.h"
#include "render/page.h"

/* Trains a few more classifiers, to show what each stage gained. `argv` is the command that makes
 * the run, NULL after the last. */
lp_status lp_run_page(lp_context *ctx, FILE *stream, const lp_run *run, char *const *argv);

/* A gallery of the answers that train. Those that the data's own labels contradict are marked. */
lp_status lp_page_answers(lp_context *ctx, FILE *stream, const lp_data *data,
                          const lp_answers *answers);
