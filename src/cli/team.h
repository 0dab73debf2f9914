/* The processes that share a command: this one alone, or all that an MPI launcher started. In a
 * sweep, the one of rank 0 deals the batches and hears every outcome, and runs trials like the
 * others. */
#pragma once

#include "cli/mpi/link.h"
#include "experiment/sweep/trials.h"

typedef struct cli_team {
    const cli_mpi_link *link; /* NULL for a process on its own. */
    cli_mpi_place place;
} cli_team;

lp_status cli_team_join(lp_context *ctx, cli_team *team);
/* This process's share of the machine. Notes it if the launcher leaves cores idle. */
int cli_team_threads(const lp_context *ctx, const cli_team *team);
/* Only rank 0 calls on `dealer`, and it returns once every process has handed its outcomes in. */
lp_status cli_team_run(lp_context *ctx, const cli_team *team, const lp_sweep *sweep,
                       const lp_dealer *dealer);
/* Rank r of n has rows r, r + n and so on of a matrix as its `share`. Rank 0 gets them in `all`,
 * and the sum of everyone's `*count`. Fails unless all have the same `digest` of their task. */
lp_status cli_team_gather(lp_context *ctx, const cli_team *team, uint64_t digest,
                          const lp_matrix *share, const lp_matrix *all, size_t *count);
/* Gives `status` back. Under MPI a failure is printed instead and ends all the processes. */
lp_status cli_team_leave(const lp_context *ctx, const cli_team *team, lp_status status);
