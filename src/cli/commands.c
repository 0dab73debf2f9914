#include "cli/cli.h"

extern const cli_command cli_run, cli_select, cli_predict, cli_tutorial;

static const cli_command *const commands[] = {
    &cli_run,
    &cli_select,
    &cli_predict,
    &cli_tutorial,
};

const lp_choices cli_commands = LP_CHOICE_POINTERS("command", commands);
