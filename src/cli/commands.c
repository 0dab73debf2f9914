#include "cli/cli.h"

extern const cli_command cli_label, cli_select, cli_run, cli_review, cli_predict, cli_export,
    cli_info, cli_sweep, cli_tutorial, cli_cluster, cli_classify, cli_score, cli_quantize,
    cli_generate, cli_fetch, cli_embed, cli_manual, cli_completion;

/* In the order in which help lists them. */
static const cli_command *const commands[] = {
    &cli_label,    &cli_select, &cli_run,      &cli_review,   &cli_predict,  &cli_export,
    &cli_info,     &cli_fetch,  &cli_embed,    &cli_sweep,    &cli_tutorial, &cli_cluster,
    &cli_classify, &cli_score,  &cli_quantize, &cli_generate, &cli_manual,   &cli_completion};

const lp_choices cli_commands = LP_CHOICE_POINTERS("command", commands);
