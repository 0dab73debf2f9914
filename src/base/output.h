/* Files that appear whole or not at all. Each is written without a name, or under a temporary one,
 * beside its own, and a set of them is renamed into place only when all are safely on the disk. */
#pragma once

#include "base/memory.h"

#include <stdio.h>
#include <sys/types.h>

typedef struct lp_outputs {
    lp_arena arena;
    lp_buffer files;
} lp_outputs;

/* Tells a file from all others, under whatever name or link. */
typedef struct lp_file_identity {
    dev_t device;
    ino_t inode;
} lp_file_identity;

/* Declares a set whose uncommitted files are removed at the end of the enclosing scope. */
#define LP_OUTPUTS(name) LP_AUTO(lp_outputs_discard) lp_outputs name = {0}

/* Creates missing folders on the way. Write errors on `stream` surface in the commit. */
lp_status lp_outputs_open(lp_context *ctx, lp_outputs *outputs, const char *path, FILE **stream);
lp_status lp_outputs_open_in(lp_context *ctx, lp_outputs *outputs, const char *folder,
                             const char *name, FILE **stream);
/* A whole folder, which must be new or empty. The caller fills `*draft`, which becomes `path`. */
lp_status lp_outputs_open_folder(lp_context *ctx, lp_outputs *outputs, const char *path,
                                 const char **draft);
/* Writes a new file inside such a draft, with any folders on the way. */
lp_status lp_outputs_put(lp_context *ctx, const char *path, const void *bytes, size_t size);

/* Fails if committing would replace the file at `input`, which may be NULL. */
lp_status lp_outputs_spare(lp_context *ctx, const lp_outputs *outputs, const char *input);
lp_status lp_outputs_spare_all(lp_context *ctx, const lp_outputs *outputs,
                               const lp_file_identity *inputs, size_t count);
lp_status lp_outputs_commit(lp_context *ctx, lp_outputs *outputs);
void lp_outputs_discard(lp_outputs *outputs);
