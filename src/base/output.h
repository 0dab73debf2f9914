/* Files that appear whole or not at all. Each is written under a temporary name beside its own,
 * and a set of them is renamed into place only when all are safely on the disk. */
#pragma once

#include "base/memory.h"

#include <stdio.h>

typedef struct lp_outputs {
    lp_arena arena;
    lp_buffer files;
} lp_outputs;

/* Declares a set whose uncommitted files are removed at the end of the enclosing scope. */
#define LP_OUTPUTS(name) LP_AUTO(lp_outputs_discard) lp_outputs name = {0}

/* Creates missing folders on the way. Write errors on `stream` surface in the commit. */
lp_status lp_outputs_open(lp_context *ctx, lp_outputs *outputs, const char *path, FILE **stream);
lp_status lp_outputs_open_in(lp_context *ctx, lp_outputs *outputs, const char *folder,
                             const char *name, FILE **stream);
/* Fails if committing would replace the file at `input`, which may be NULL. */
lp_status lp_outputs_spare(lp_context *ctx, const lp_outputs *outputs, const char *input);
lp_status lp_outputs_commit(lp_context *ctx, lp_outputs *outputs);
void lp_outputs_discard(lp_outputs *outputs);
