/* What `cluster` and `classify` share: which rows are scored, and how thoroughly. */
#pragma once

#include "cli/cli.h"
#include "report/cluster_result.h"

extern const lp_setting cli_judging_settings[];

typedef struct cli_judging {
    lp_split split;
    bool all_scores;
    bool held_out; /* A test set was asked for, and did not merely come with the data. */
} cli_judging;

/* Reads the first operand, and holds out the share of its rows that --test-fraction names. */
lp_status cli_read_judged(cli *app, cli_judging *judging, lp_data **data);
