/* The report of a run. */
#pragma once

#include "experiment/study.h"
#include "render/page.h"

/* `argv` is the command that makes the run, NULL after the last. */
lp_status lp_run_page(lp_context *ctx, FILE *stream, const lp_study *study, char *const *argv);

/* A gallery of the answers that train. Those that the data's own labels contradict are marked. */
lp_status lp_page_answers(lp_context *ctx, FILE *stream, const lp_data *data,
                          const lp_answers *answers);
